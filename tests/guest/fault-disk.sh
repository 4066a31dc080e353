# shellcheck shell=dash
# programs: tests/guest/await-spool
# The disk fills: by the recording itself, all at once by someone else, and before it starts.
mkdir disk
mount -t tmpfs -o size=3m tmpfs disk
trap 'umount -l disk' EXIT

# save NAME: moves what is on the disk to the folder NAME.
save() {
    mkdir "$1"
    rm -f disk/filler
    mv disk/* "$1/"
    echo earlier > disk/trace.dat
}

# start_recording NAME STEP...: the target takes these steps, and then shows that it is alive.
start_recording() {
    local name="$1"
    shift
    start "$name" ccviz record --freq 99 -o disk/trace.dat -- mishaps hop 1-2 tell "$name.hopped" "$@" tell "$name.survived"
    wait_for test -s "$name.hopped"
}

finish_recording() {
    wait_for grep -q "^Waiting for" "$1.err"
    touch "$1.stopped"
    finish "$1"
    save "$1"
}

echo earlier > disk/trace.dat
head -c 2600k /dev/zero > disk/filler
start_recording gradual nap-until gradual.stopped
finish_recording gradual

start_recording sudden await sudden.filled nap-until sudden.stopped
await-spool sudden
cat /dev/zero > disk/filler
touch sudden.filled
finish_recording sudden

echo earlier > disk/cores.svg
cat /dev/zero > disk/filler
run full ccviz record -o disk/trace.dat -- mishaps tell full.started
run picture ccviz cores gradual/trace.dat -o disk/cores.svg
save full

ls /sys/kernel/tracing/instances > instances
