# shellcheck shell=dash
# Core 6 is offline throughout. During the recording 2 comes online, 5 goes offline, and 7 goes and comes back.
set_online() {
    local state="$1" core
    shift
    for core; do echo "$state" > "/sys/devices/system/cpu/cpu$core/online"; done
}
trap 'set_online 1 2 5 6 7' EXIT

set_online 0 2 6
start record ccviz record -- mishaps hop 4-5 hop 3-7 pin 0 tell ready await go hop 1-2 hop 7-4
wait_for test -s ready
set_online 1 2
set_online 0 5 7
set_online 1 7
touch go
finish record
