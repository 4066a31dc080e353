# shellcheck shell=dash
# programs: tests/guest/await-spool
# The recorder is killed with SIGKILL, twice. `doctor` clears up after the first, `record` after the second.
tracing=/sys/kernel/tracing

leftovers() {
    { ls $tracing/instances; cut -d' ' -f1 $tracing/uprobe_events; } > "$1"
}

# kill_midway NAME: the target hops, idles while that reaches the disk, and goes on once the recorder is dead.
kill_midway() {
    start "$1" ccviz record --freq 99 -o "$1.dat" --count nap -- \
        mishaps hop 1-2 tell "$1.hopped" await "$1.killed" nap 10 tell "$1.survived"
    wait_for test -s "$1.hopped"
    await-spool "$1"
    kill -KILL "$(cat "$1.pid")"
    finish "$1"
    touch "$1.killed"
    wait_for test -s "$1.survived"
    wait_for test ! -e "/proc/$(cat "$1.survived")/exe"
    leftovers "$1.left"
}

echo earlier > first.dat
kill_midway first
cp first.dat first.before-recovery
mkdir $tracing/instances/another-tool
run doctor ccviz doctor --format json
leftovers doctor.left
rmdir $tracing/instances/another-tool
run recover ccviz recover first.dat
run recover-again ccviz recover first.dat

kill_midway second
run next ccviz record --no-samples -o second.dat -- true
leftovers next.left
run recover-later ccviz recover second.dat
