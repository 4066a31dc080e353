# shellcheck shell=dash disable=SC2154,SC2016 # `start` sets $started; the inner shells expand their own words
# programs: chrt
# Records with each of the options that choose a target or end a recording.

# A program keeps its terminal, its environment and its status, which here comes of Ctrl-C.
mkfifo keys
start keeps terminal keys env COLOUR=teal ccviz record -o keeps.dat --no-samples --recorder-cores 6 --place hops=3 -- \
    sh -c 'trap "exit 9" INT; read -r word; echo "$word $COLOUR on $(tty) with $(grep SigBlk /proc/$$/status)"; hops'
wait_for grep -q Recording keeps.out
echo hello > keys
wait_for sh -c 'grep -q "Cpus_allowed_list:.3$" "/proc/$(pidof hops)/status" && grep -q "done 0" keeps.out'
recorder=$(grep -lx ccviz /proc/[0-9]*/comm) # pidof would find the guard of its placement too
grep -h Cpus_allowed_list "${recorder%/comm}"/task/*/status | sort -u > keeps.cores
sleep 2 # for a look at the affinities
printf '\003' > keys
finish keeps
rm keys

# A service under a CPU quota, beside a process that is none of it.
service=/sys/fs/cgroup/system.slice/busy.service
echo +cpu > /sys/fs/cgroup/cgroup.subtree_control
mkdir -p $service/inner
echo +cpu > /sys/fs/cgroup/system.slice/cgroup.subtree_control
echo 10000 100000 > $service/cpu.max
start member sh -c 'while :; do :; done'
echo "$started" > $service/inner/cgroup.procs
cp $service/cpu.stat quota.before
run unit ccviz record -o unit.dat --unit busy --duration 1500ms
cp $service/cpu.stat quota.after
kill "$started"
finish member
rmdir $service/inner $service /sys/fs/cgroup/system.slice
echo -cpu > /sys/fs/cgroup/cgroup.subtree_control

# A thread that holds core 7 from before the recording resumes until after it pauses.
start hog taskset 80 sh -c 'while :; do :; done'
start machine taskset 7f ccviz record -o machine.dat -a --no-samples --paused
wait_for grep -q Recording machine.err
allowance=$(cat /proc/sys/kernel/sched_rt_runtime_us)
echo -1 > /proc/sys/kernel/sched_rt_runtime_us
/usr/local/bin/chrt -f -p 99 "$(cat hog.pid)"
kill -USR1 "$started"
wait_for grep -q Resumed machine.err
kill -USR1 "$started"
wait_for grep -q Paused machine.err
kill "$(cat hog.pid)"
echo "$allowance" > /proc/sys/kernel/sched_rt_runtime_us
kill -HUP "$started"
finish machine

# The flight recorder forgets `hops`, which ends early, and still knows the shell for its target.
start flight ccviz record -o flight.dat --last 1s -- sh -c 'hops 20; while :; do sleep 0.1; done'
wait_for grep -q 'done 0' flight.out
kill -USR2 "$(pidof hops)"
wait_for sh -c '! pidof hops'
sleep 3
kill -USR2 "$started"
wait_for grep -q Wrote flight.err
ls > flight.files
kill -TERM "$started"
finish flight

# At its limit the recording ends, and the program runs on.
start limited ccviz record -o limited.dat --no-samples --max-size 64K -- hops 100000
wait_for grep -q 'done 0' limited.out
kill -USR1 "$(pidof hops)"
wait_for grep -q Waiting limited.err
kill -KILL "$(pidof hops)"
finish limited

run missing ccviz record -o refused.dat --no-samples -- no-such-program
run no-target ccviz record
run two-targets ccviz record -a -p 1
run no-unit ccviz record --unit absent
run no-cgroup ccviz record --cgroup /tmp
run device ccviz record -a -o /dev/null
run huge-buffer ccviz record -a --buffer-size 100G
run nothing-left ccviz recover
ls > files
