# shellcheck shell=dash
# Targets that are hard to follow.

# 10,000 short processes with only some 700 tids between them, which a stranger uses too.
most_pids=$(cat /proc/sys/kernel/pid_max)
trap 'echo $most_pids > /proc/sys/kernel/pid_max' EXIT
echo 1000 > /proc/sys/kernel/pid_max
start stranger mishaps name stranger pin 2 await forking fork 700
run forks ccviz record --no-samples -o forks.dat -- mishaps name forker pin 2 tell forking fork 10000
finish stranger
echo "$most_pids" > /proc/sys/kernel/pid_max

run daemon ccviz record -o daemon.dat -- mishaps daemon first daemon second nap 200 hop 1-2 tell daemon.ended
run crash ccviz record -o crash.dat -- mishaps hop 1-2 crash 11

mishaps tell gone.pid
run gone ccviz record -o gone.dat -p "$(cat gone.pid)"

start parent sh -c 'mishaps tell zombie.pid & exec mishaps await reap'
wait_for test -s zombie.pid
wait_for grep -q zombie "/proc/$(cat zombie.pid)/status"
run zombie ccviz record -o zombie.dat -p "$(cat zombie.pid)"
touch reap
finish parent

ls /sys/kernel/tracing/instances > instances
