# shellcheck shell=dash
# programs: trace-cmd
# Two recordings and trace-cmd overlap, each starting and ending while another runs; so does `doctor`.
start first ccviz record -o first.dat -- mishaps tell first.ready await go hop 1-2 tell first.hopped await first.end
wait_for test -s first.ready

start trace-cmd trace-cmd record -e sched:sched_switch -o trace-cmd.dat mishaps tell trace-cmd.ready await trace-cmd.end
wait_for test -s trace-cmd.ready

start second ccviz record -o second.dat -- mishaps tell second.ready await go hop 3-4 tell second.hopped \
    await first.ended hop 5-6 tell second.hopped-again await trace-cmd.ended hop 0-7
wait_for test -s second.ready
run doctor ccviz doctor --format json
run recover ccviz recover second.dat

touch go
wait_for test -s first.hopped -a -s second.hopped
touch first.end
finish first
touch first.ended
wait_for test -s second.hopped-again
touch trace-cmd.end
finish trace-cmd
touch trace-cmd.ended
finish second
ls /sys/kernel/tracing/instances > instances
