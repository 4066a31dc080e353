# shellcheck shell=dash
# `ccviz doctor` as root, in a sandbox, and as a user at each perf_event_paranoid; beside it, a real attempt.
paranoid=/proc/sys/kernel/perf_event_paranoid
hiding=/proc/sys/kernel/kptr_restrict
was=$(cat $paranoid)
trap 'echo $was > $paranoid; echo 0 > $hiding' EXIT

umount /sys/kernel/tracing
run root ccviz doctor --format json
ls /sys/kernel/tracing/instances > instances
run sandbox as_user unshare --user --map-root-user ccviz doctor --format json

for level in 3 2 1 0; do
    echo $level > $paranoid
    run user-$level as_user ccviz doctor --format json
done

echo 3 > $paranoid
run table as_user ccviz doctor
run record-3 as_user ccviz record -o 3.dat -- true
echo 2 > $paranoid
run record-2 as_user ccviz record -o 2.dat -- true
run waits-2 as_user ccviz record -o 2.dat --waits -- true

echo 2 > $hiding
run hidden ccviz doctor --format csv
