# shellcheck shell=dash
# `record --why`, on a program whose waits are known.
run dwarf ccviz record -o dwarf.dat --why --count take -- lockers
run fp ccviz record -o fp.dat --why --stacks fp --no-samples -- lockers
# shellcheck disable=SC2016 # the inner shell expands it
run snapshot ccviz record -o last.dat --why --no-samples --last 60s -- \
    sh -c 'lockers; kill -USR2 $PPID; until [ -e last.1.dat ]; do sleep 0.1; done'
run contained unshare -pf --mount-proc ccviz record -o contained.dat --why --no-samples -- lockers

paranoid=$(cat /proc/sys/kernel/perf_event_paranoid)
echo 1 > /proc/sys/kernel/perf_event_paranoid
run user as_user ccviz record -o user.dat --why -- lockers
echo 2 > /proc/sys/kernel/perf_event_paranoid
run barred as_user ccviz record -o barred.dat --why -- lockers
echo "$paranoid" > /proc/sys/kernel/perf_event_paranoid
