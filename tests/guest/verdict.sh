# shellcheck shell=dash
# Placing threads, counting with top, and judging placements with compare and tune.

run free ccviz record -o free.dat --no-samples -- crunch 400
run queued ccviz record -o queued.dat --no-samples --place 1 -- crunch 400

# The workers are created, named and pinned by themselves only after the program has started.
start seated as_user ccviz run --place 'worker-4=0;worker-*=spread:2-5' -- crunch 100 one-core stay
wait_for grep -q cores seated.out
pid=$(pidof crunch)
is_seated() {
    [ "$(grep -h Cpus_allowed_list /proc/"$pid"/task/*/status | sort -u | wc -l)" = 5 ]
}
wait_for is_seated
run top as_user ccviz top -p "$pid" --lifetime --format json
for task in /proc/"$pid"/task/*; do
    cat "$task/status" "$task/sched" "$task/schedstat" > "task-${task##*/}"
done
kill "$pid"
finish seated

run recorded ccviz tune --runs 1 --warmup 0 --only --place all --format json -- crunch 400 one-core

# An ordinary user, who may not record, in a cpuset that lacks one core of each socket.
echo 3 > /proc/sys/kernel/perf_event_paranoid
echo +cpuset > /sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/tuned
echo 1-6 > /sys/fs/cgroup/tuned/cpuset.cpus
(
    echo 0 > /sys/fs/cgroup/tuned/cgroup.procs
    run confined as_user ccviz tune --runs 1 --warmup 0 --metric '(\d+) cores' --higher-is-better --format json \
        -- sh -c 'crunch 200 one-core | tee -a confined.cores'
    run outside as_user ccviz tune --place 0-1 -- crunch 1
)
rmdir /sys/fs/cgroup/tuned

# The load passes on what the server says, and so ends the trial.
mkfifo -m 666 answers
run loaded ccviz tune --user user --runs 2 --warmup 0 --only --place 'worker-*=2-4' --load 'id -un >> loaders; head -n 1 answers' \
    --load-delay 10ms --metric '(\d+) cores' --higher-is-better --format json -- sh -c 'exec crunch 200 one-core stay > answers'
rm answers
pidof crunch > survivors || true
