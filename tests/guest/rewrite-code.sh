# shellcheck shell=dash
# Shows whether the emulator bears a kernel that rewrites its own code, with no ccviz involved: it turns
# tracepoints on and off while every core passes through them. It is no test of ours, and is run by hand:
#
#     SYSTEM_QEMU=1 BOOTS=1 tests/guest/boot /tmp/results tests/guest/rewrite-code.sh
mount -t tracefs tracefs /sys/kernel/tracing
for _ in 1 2 3 4; do
    dd if=/dev/zero bs=1 2> /dev/null | dd of=/dev/null bs=1 2> /dev/null &
done
for round in $(seq 100); do
    for state in 1 0; do
        echo $state > /sys/kernel/tracing/events/sched/sched_stat_runtime/enable
        echo $state > /sys/kernel/tracing/events/lock/enable
        echo $state > /sys/kernel/tracing/events/ipi/enable
    done 2> /dev/null
    [ $((round % 10)) != 0 ] || echo "round $round" > /dev/console
done
killall dd
