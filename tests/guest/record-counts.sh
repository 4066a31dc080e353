# shellcheck shell=dash disable=SC2154 # `start` sets $started
# Records threads whose switches the kernel counts too, in each way that ccviz can.

# said COUNT TEXT FILE
said() {
    [ "$(grep -c "$2" "$3")" -ge "$1" ]
}

# play ROUND FILE: has the `hops` that writes to the file play that round.
play() {
    wait_for grep -q "done $(($1 - 1))" "$2"
    kill -USR1 "$(pidof hops)"
    wait_for grep -q "done $1" "$2"
}

# toggle NAME COUNT: pauses or resumes the only recorder, for the COUNTth time.
toggle() {
    kill -USR1 "$(pidof ccviz)"
    wait_for said "$2" 'Paused\|Resumed' "$1.err"
}

# Launched as by sudo, over an earlier trace. The second round falls in a pause.
umount /sys/kernel/tracing 2> /dev/null
echo earlier > launched.dat
start launched env SUDO_UID=1000 SUDO_GID=1000 ccviz record -o launched.dat -- hops 20
play 1 launched.out
toggle launched 1
play 2 launched.out
toggle launched 2
play 3 launched.out
toggle launched 3
kill -TERM "$started"
finish launched
stat -c '%u %g %a' launched.dat > launched.owner

# Attached, from a terminal, and steered by its keys.
start target hops 20
play 1 target.out
mkfifo keys
start attached terminal keys ccviz record -o attached.dat --no-samples --paused -p "$started"
wait_for grep -q 'paused 0:' attached.out
printf p > keys
wait_for grep -q 'recording 0:' attached.out
play 2 target.out
printf '\003' > keys
finish attached
rm keys
kill "$(cat target.pid)"
finish target

# In a container, where ftrace's ids are not the program's.
start contained unshare -pf --mount-proc ccviz record -o contained.dat -- hops 20
play 1 contained.out
toggle contained 1
play 2 contained.out
toggle contained 2
toggle contained 3
grep NSpid "/proc/$(pidof hops)"/task/*/status | cut -f 2,3 > contained.ids
kill -USR2 "$(pidof hops)"
finish contained

# With no privilege.
paranoid=$(cat /proc/sys/kernel/perf_event_paranoid)
echo 2 > /proc/sys/kernel/perf_event_paranoid
start user as_user ccviz record -o user.dat -- hops 20
play 1 user.out
toggle user 1
ulimit -l 8192 # before Linux 5.16 it is 64K, and the first recorder has taken what a user may lock beyond that
start user-attached as_user ccviz record -o user-attached.dat --no-samples -p "$(pidof hops)"
wait_for grep -q Recording user-attached.err
play 2 user.out
kill -INT "$(pidof ccviz | tr ' ' '\n' | sort -n | tail -n 1)"
finish user-attached
kill -USR2 "$(pidof hops)"
finish user

run stranger as_user ccviz record -o refused.dat --duration 1 -p 1
run machine as_user ccviz record -o refused.dat -a
echo 3 > /proc/sys/kernel/perf_event_paranoid
run barred as_user ccviz record -o refused.dat -- touch ran
echo "$paranoid" > /proc/sys/kernel/perf_event_paranoid

ls /sys/kernel/tracing/instances > instances
ls > files
