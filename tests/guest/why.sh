# shellcheck shell=dash
# Records a program with planted causes of slowness, and one under a CPU quota.

run planted ccviz record --why --freq 499 -o planted.dat -- stalls chain inverted hot serial uneven pipeline idle reasons relay
run plain ccviz record --no-samples -o plain.dat -- stalls chain serial pipeline idle
run files ccviz record --why --no-samples -o files.dat -- file_waits /results/file_waits.tmp

group=/sys/fs/cgroup/quota
echo +cpu > /sys/fs/cgroup/cgroup.subtree_control
mkdir $group
echo 20000 100000 > $group/cpu.max
run quota ccviz record --why --no-samples -o quota.dat -- sh -c "echo 0 > $group/cgroup.procs; exec symptoms quota a:work:2"
cat $group/cpu.stat > cpu.stat
wait_for rmdir $group
