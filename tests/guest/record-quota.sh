# shellcheck shell=dash disable=SC2154 # `start` sets $started
# A service with a CPU quota, found as systemd lays it out under either version of cgroups.
cd /sys/fs/cgroup || exit
unit=system.slice/limited.service
if [ -f cgroup.controllers ]; then
    mkdir -p $unit
    echo +cpu > cgroup.subtree_control
    echo +cpu > system.slice/cgroup.subtree_control
    echo '20000 100000' > $unit/cpu.max
    groups=$PWD/$unit
    counts=$PWD/$unit/cpu.stat
else
    mkdir -p cpu/$unit pids/$unit systemd/$unit
    echo 20000 > cpu/$unit/cpu.cfs_quota_us
    groups="$PWD/cpu/$unit $PWD/pids/$unit $PWD/systemd/$unit"
    counts=$PWD/cpu/$unit/cpu.stat
fi
cd - > /dev/null || exit

start service sh -c "for group in $groups; do echo \$\$ > \$group/cgroup.procs; done; echo ready; exec taskset -c 2 shares 1000000"
wait_for grep -q ready service.out
run unit ccviz record -o unit.dat --why --no-samples --duration 2s --unit limited
run path ccviz record -o path.dat --freq 200 --duration 1s --cgroup /$unit
cp "$counts" cpu.stat
kill "$started"
finish service
for group in $groups; do rmdir "$group" "$(dirname "$group")"; done
