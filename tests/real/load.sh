# shellcheck shell=dash
# What the servers' scripts share.

# NUMA balancing hides pages for a while, and the kernel cannot then copy a stack from them.
echo 0 > /proc/sys/kernel/numa_balancing

# record_server PID LOAD...: records a running server twice, as default.dat and why.dat, while LOAD runs.
record_server() {
    local server="$1"
    shift
    start load "$@"
    sleep 1
    run default ccviz record -o default.dat --duration 10s -p "$server"
    run why ccviz record -o why.dat --duration 3s --why -p "$server"
    kill "${started:?}" || { echo "the load ended early:"; cat load.err; exit 1; }
    finish load
    kill "$server"
    finish server
}

# listens PORT: whether anything does, on loopback.
listens() {
    netstat -ltn | grep -q "127.0.0.1:$1 "
}
