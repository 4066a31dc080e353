# shellcheck shell=dash
# Records CPU samples, wait stacks, marks and call counts, for each kind of target.
bin=/usr/local/bin

# NUMA balancing hides pages for a while, and the kernel cannot then copy a stack from them.
balancing=$(cat /proc/sys/kernel/numa_balancing)
echo 0 > /proc/sys/kernel/numa_balancing
run shares ccviz record -o shares.dat -- shares 300
echo "$balancing" > /proc/sys/kernel/numa_balancing
run fp ccviz record -o fp.dat --stacks fp --freq 500 -- shares-fp 20

# A program and its debug file, which only its own mount namespace sees.
mkdir inside
cat > contained << END
mount -t tmpfs private inside
cp $bin/shares-linked inside/twin
cp $bin/shares.debug inside/
inside/twin 60
END
printf '#!/bin/sh\nexec unshare -m sh contained\n' > container
chmod +x container
run places ccviz record -o places.dat -- places $bin/plugin shop shares-stripped ./container

run errands ccviz record -o errands.dat --waits --count 'errand_*' --count usleep -- errands
cat /sys/kernel/tracing/uprobe_events > probes-after
run one-core ccviz record -o one-core.dat --count "$(which errands):errand_*" -- sh -c 'taskset -c 3 errands; true'
run unmatched ccviz record -o unmatched.dat --count no_such_function -- errands
run namespace unshare -p -f --mount-proc ccviz record -o namespace.dat --waits -- errands

start killed ccviz record -o killed.dat --count toil -- throng
wait_for grep -q ready killed.out
kill -KILL "${started:?}"
finish killed
cat /sys/kernel/tracing/uprobe_events > probes-of-killed
killall throng

echo +pids > "$CGROUP2"/cgroup.subtree_control # with no controller at all, cgroups lack perf's too
mkdir "$CGROUP2"/throng
# shellcheck disable=SC2016 # the inner shell expands them
start throng sh -c 'echo $$ > $CGROUP2/throng/cgroup.procs && exec throng 40'
throng=$started
start stranger shares 1000000
wait_for grep -q ready throng.out
run attach ccviz record -o attach.dat --duration 0.7s -p "$throng"
cat /sys/kernel/tracing/uprobe_events > probes-after-next
run few-files sh -c "ulimit -n 200 && exec ccviz record -o few-files.dat --duration 0.7s -p $throng"
run cgroup ccviz record -o cgroup.dat --duration 0.7s --cgroup "$CGROUP2"/throng
run machine ccviz record -o machine.dat --duration 0.7s --freq 250 -a
kill "$throng" "$started"
finish throng
finish stranger
rmdir "$CGROUP2"/throng

paranoid=$(cat /proc/sys/kernel/perf_event_paranoid)
echo 2 > /proc/sys/kernel/perf_event_paranoid
run user as_user ccviz record -o user.dat -- errands
run user-waits as_user ccviz record -o user-waits.dat --waits -- errands
run user-count as_user ccviz record -o user-count.dat --count nap -- errands
echo "$paranoid" > /proc/sys/kernel/perf_event_paranoid
