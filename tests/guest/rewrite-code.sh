# shellcheck shell=dash
# Shows whether the emulator bears a kernel that rewrites its own code, with no ccviz involved: it turns the
# scheduler's statistics on and off while other cores pass through them. That patches dozens of places by
# text_poke_bp, as a tracepoint does one. It is no test of ours, and is run by hand:
#
#     SYSTEM_QEMU=1 BOOTS=1 tests/guest/boot /tmp/results tests/guest/rewrite-code.sh
for core in 2 3 4 5 6 7; do # each patch waits for every core
    echo 0 > /sys/devices/system/cpu/cpu$core/online
done
taskset -c 1 sh -c 'while :; do echo | cat; usleep 1; done' > /dev/null &
taskset -p 1 $$
for round in $(seq 2000); do
    echo 1 > /proc/sys/kernel/sched_schedstats
    echo 0 > /proc/sys/kernel/sched_schedstats
    [ $((round % 100)) != 0 ] || echo "round $round" > /dev/console
done
kill $!
