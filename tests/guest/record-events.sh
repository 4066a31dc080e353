# shellcheck shell=dash disable=SC2154 # `start` sets $started
# Other kernel events beside the scheduler's.
run words ccviz record -o words.dat --no-samples -e irq -e disk -e syscalls -e power -e net \
    -e 'timer:hrtimer_exp*_entry' -- sh -c 'ping -c 3 -i 0.1 127.0.0.1; lockers'
run filtered ccviz record -o filtered.dat --no-samples -e syscalls:sys_enter_write -f 'count == 77' \
    -e sched_switch -- sh -c 'dd if=/dev/zero of=/dev/null bs=77 count=123; dd if=/dev/zero of=/dev/null bs=78 count=9'

run misspelt ccviz record -o refused.dat -e sched:sched_wakup -- touch ran
run bad-filter ccviz record -o refused.dat -e irq:irq_handler_entry -f 'colour == 3' -- touch ran
run user as_user ccviz record -o refused.dat -e irq -- touch ran

# System calls flood their buffer while the recorder is stopped. Each core has a buffer, so they stay on one.
start flood ccviz record -o flood.dat --no-samples --buffer-size 256K -e syscalls:sys_enter_write -- \
    sh -c 'mishaps tell ready await go hop 1-2; taskset -c 3 dd if=/dev/zero of=/dev/null bs=1 count=20000; touch flooded'
wait_for test -s ready
kill -STOP "$started"
touch go
wait_for test -e flooded
kill -CONT "$started"
finish flood
ls /sys/kernel/tracing/instances > instances
ls > files
