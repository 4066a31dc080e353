# shellcheck shell=dash
# Attaching where it is hard: across and inside pid namespaces, and to more threads than files may be open.
paranoid=/proc/sys/kernel/perf_event_paranoid
was=$(cat $paranoid)
trap 'echo $was > $paranoid' EXIT
echo 2 > $paranoid

# attach NAME PID WORDS...: starts `WORDS ccviz record -p PID`, and returns once that records or fails.
attach() {
    local name="$1" pid="$2"
    shift 2
    start "$name" "$@" ccviz record --freq 99 -o "$name.dat" -p "$pid"
    wait_for grep -qE '^(Recording|ccviz:) ' "$name.err"
}

# The namespace's first process outlives the target, since the kernel kills all the others when it ends.
start container unshare --pid --fork --mount-proc sh -c \
    'mishaps name contained tell inner.pid await hop hop 1-2; read -r _ < end'
mkfifo end
wait_for test -s inner.pid
outer=$(pidof contained)
attach half-inside "$(cat inner.pid)" nsenter -t "$outer" -p # with the host's /proc, where that pid is another's
attach inside "$(cat inner.pid)" nsenter -t "$outer" -p -m -w"$PWD"
attach outside "$outer"
touch hop
for name in half-inside inside outside; do finish $name; done
echo > end
finish container
rm end

start crowd as_user mishaps gather 100 tell crowd.ready await stir stir 2
wait_for test -s crowd.ready
crowd=$(cat crowd.ready)
attach starved "$crowd" sh -c 'ulimit -n 12; exec "$@"' sh
attach user "$crowd" as_user sh -c 'ulimit -n 96; exec "$@"' sh
attach root "$crowd" sh -c 'ulimit -n 96; exec "$@"' sh
touch stir
for name in starved user root crowd; do finish $name; done

ls /sys/kernel/tracing/instances > instances
