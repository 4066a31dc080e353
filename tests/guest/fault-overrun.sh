# shellcheck shell=dash
# The kernel's buffer overruns, twice, because the recorder is stopped while the target makes events.
stats() {
    cat /sys/kernel/tracing/instances/*/per_cpu/cpu"$1"/stats
}

is_drained() {
    [ "$(stats 3 | sed -n 's/^entries: //p')" -lt 200 ]
}

start record ccviz record --no-samples --buffer-size 64K -- mishaps pin 3 \
    tell ready.1 await go.1 nap 1500 tell done.1 \
    tell ready.2 await go.2 nap 1500 tell done.2 await end
recorder=$(cat record.pid)
for round in 1 2; do
    wait_for test -s ready.$round
    kill -STOP "$recorder"
    touch go.$round
    wait_for test -s done.$round
    kill -CONT "$recorder"
    wait_for is_drained
done
for core in 0 1 2 3 4 5 6 7; do stats $core; done > counted
touch end
finish record
