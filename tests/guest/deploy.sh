# shellcheck shell=dash disable=SC2154 # `start` sets $started
# From a trace to a deployed placement: prices that travel, advice, a live experiment, and nothing left pinned.

export XDG_CONFIG_HOME="$PWD/config" XDG_RUNTIME_DIR="$PWD"
mkdir -p config/ccviz
echo 'cache L1 700 ns, cache L2 9000 ns, cache LLC 80000 ns' > "config/ccviz/prices-$(hostname)"
run priced ccviz record -o priced.dat --no-samples -- handoff 200

start server handoff 0
pid=$started
lists() {
    grep -h Cpus_allowed_list /proc/"$pid"/task/*/status | cut -f 2 | tr '\n' ' '
}
has_lists() {
    [ "$(lists)" = "$1" ]
}
wait_for has_lists '0-7 0-7 '
taskset -pc 2-5 "$pid"

start killed ccviz record -o killed.dat --no-samples -p "$pid" --place 7
wait_for has_lists '7 7 '
kill -9 "$started"
finish killed
wait_for has_lists '2-5 0-7 '
wait_for grep -q 'own cores back' killed.err
rm -rf killed.dat* .killed.dat*

run live ccviz tune -p "$pid" --metric mark:request:rate --runs 1 --warmup 0 --period 200ms --settle 10ms --format json
lists > after-live

# A unit of two processes, in a cpuset that is widened after the experiment.
unit=/sys/fs/cgroup/pair.service
echo +cpuset > /sys/fs/cgroup/cgroup.subtree_control
mkdir $unit
echo 0-3 > $unit/cpuset.cpus
start first sh -c "echo 0 > $unit/cgroup.procs; exec sleep 400"
first=$started
start second sh -c "echo 0 > $unit/cgroup.procs; exec sleep 400"
second=$started
wait_for grep -qx "$first" $unit/cgroup.procs
wait_for grep -qx "$second" $unit/cgroup.procs
statuses="/proc/$first/status /proc/$second/status"
run unit ccviz tune --unit pair --no-record --only --place 2 --period 10ms --settle 0s --warmup 0 --format json \
    --metric-command "echo \$((1 + \$(cat $statuses | grep -c 'Cpus_allowed_list:.2\$')))" --metric-kind gauge --higher-is-better
echo 0-5 > $unit/cpuset.cpus
grep -h Cpus_allowed_list /proc/"$first"/status /proc/"$second"/status | cut -f 2 > after-unit
kill "$first" "$second"
finish first
finish second
rmdir $unit

run script ccviz place 4-5 --emit cpuset
run deployed sh script.out "$pid"
lists > after-cpuset
kill "$pid"
finish server
rmdir "/sys/fs/cgroup/placed-$pid"
