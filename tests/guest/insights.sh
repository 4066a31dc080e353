# shellcheck shell=dash
# Records workloads with one symptom each, and two with none. Each is a marked span of its trace.

record() {
    local name="$1"
    shift
    run "$name" ccviz record -o "$name.dat" "$@"
}

echo +cpu +cpuset > /sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/limited /sys/fs/cgroup/isolated

# Starting a recording is slow under emulation, so those that can share one do. Those that need their affinity
# seen come first, while it is polled often.
cat > phases << 'END'
set -e
symptoms pinned pool-1:work:2 pool-2:work:2 pool-3:work:2 pool-4:work:2
symptoms siblings a:work:2 b:work:3
symptoms free a:work:0-7 b:work:0-7
symptoms hops hop-smt:hop:0/1 hop-cache:hop:4/6 hop-remote:hop:3/7
symptoms pair ping:serve:2 pong:answer:6
symptoms serial first:work:2 b:late:4 c:late:6
symptoms crowded $(seq 24 | sed 's/.*/pool-&:work:0-7/')
END
record phases --no-samples -- sh phases

# The kernel does not balance between the cores of an isolated partition.
isolated=/sys/fs/cgroup/isolated
echo 4-7 > $isolated/cpuset.cpus
echo isolated > $isolated/cpuset.cpus.partition
record unbalanced --no-samples -- sh -c \
    "echo 0 > $isolated/cgroup.procs; exec symptoms unbalanced a:work:4-7 b:work:4-7 c:work:4-7 d:work:4-7"
echo member > $isolated/cpuset.cpus.partition

record healthy -- symptoms healthy a:work:2 b:work:4
record functions -- symptoms functions lock:lock:0 allocate:allocate:2 spin-1:spin:4 spin-2:spin:6

start hog taskset -c 2 sh -c 'while :; do :; done'
record neighbour --no-samples -- symptoms neighbour a:work:2
kill "$(cat hog.pid)"

echo 20000 50000 > /sys/fs/cgroup/limited/cpu.max
record throttled --no-samples -- sh -c \
    'echo 0 > /sys/fs/cgroup/limited/cgroup.procs; exec symptoms throttled a:work:0-7 b:work:0-7'

# The emulator counts no steal time, and a starved one misses the ticks that count interrupts. So a copy of
# /proc/stat stands in, and gains 50 s of soft interrupts and 40 s of steal.
cat /proc/stat > stat
awk '/^cpu2? / { $8 += 5000; $9 += 4000 } 1' stat > stat.later
mount --bind stat /proc/stat
record taken --no-samples -- sh -c 'symptoms taken a:work:2; cat stat.later > stat'
umount /proc/stat

wait_for rmdir /sys/fs/cgroup/limited
wait_for rmdir /sys/fs/cgroup/isolated
