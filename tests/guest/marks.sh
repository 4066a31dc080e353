# shellcheck shell=dash disable=SC2154 # `start` sets $started
# Marks: many, from several threads, in each kind of process, and more than their rings hold.
run many ccviz record -o many.dat --no-samples -e syscalls:sys_enter_mmap -- marker 3 20000
run released ccviz record -o released.dat --no-samples -- errands-v1
run contained ccviz record -o contained.dat --no-samples -- unshare -pf marker 2 2000
# The recorder is stopped while the program marks, and would end.
# shellcheck disable=SC2016 # the inner shell expands it
run brief ccviz record -o brief.dat --no-samples -- \
    sh -c 'sleep 1; kill -STOP $PPID; marker 1 300 > marked & sleep 1; kill -CONT $PPID; wait'
run small-files ccviz record -o small-files.dat --no-samples -- sh -c 'ulimit -f 100 && exec marker 1 300'

paranoid=$(cat /proc/sys/kernel/perf_event_paranoid)
echo 2 > /proc/sys/kernel/perf_event_paranoid
run user as_user ccviz record -o user.dat -- sh -c 'marker 2 2000; shares 5'
echo "$paranoid" > /proc/sys/kernel/perf_event_paranoid

# reads_marks NAME: that recorder has opened the program's rings.
reads_marks() {
    grep -q ccviz-marks "/proc/$(cat "$1.pid")/maps"
}

# Two recorders attach in turn. One is stopped while the marks are made.
start target marker 1 50000 go
target=$started
wait_for grep -q ready target.out
start first ccviz record -o first.dat --no-samples -p "$target"
wait_for reads_marks first
start stopped ccviz record -o stopped.dat --no-samples -p "$target"
wait_for reads_marks stopped
kill -STOP "$started"
touch go
finish target
kill -CONT "$(cat stopped.pid)"
finish stopped
finish first
