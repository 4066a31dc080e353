# shellcheck shell=dash
# programs: chrt
# A serial port floods a spinning thread's core with real interrupts, and threads run under each policy.

cat >flood <<'END'
taskset -c 3 sh -c 'printf spinner >/proc/self/comm; while :; do :; done' &
spinner=$!
taskset -c 5 timeout 1 sh -c 'while :; do printf "\r\r\r\r\r\r\r\r\r\r\r\r\r\r\r\r"; done' >/dev/ttyS0
kill $spinner
END
read -r usual </proc/irq/4/smp_affinity_list
echo 3 >/proc/irq/4/smp_affinity_list
grep ttyS0 /proc/interrupts >before
run flood ccviz record -e irq -o flood.dat -- sh flood
grep ttyS0 /proc/interrupts >after
echo "$usual" >/proc/irq/4/smp_affinity_list

cat >policies <<'END'
for policy in 'fifo 50' 'rr 7' 'batch 0' 'idle 0' 'other 0'; do
    chrt --$policy sh -c "printf ${policy% *} >/proc/self/comm; sleep 1.5; :" &
done
wait
END
run policies ccviz record -o policies.dat -- sh policies
