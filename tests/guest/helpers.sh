# shellcheck shell=dash
# What every script in the guest may call. Scripts only record and save; the tests on the host assert.

# run NAME COMMAND...: saves the command's output, errors and exit status as NAME.out, NAME.err, NAME.status.
run() {
    local name="$1"
    shift
    "$@" > "$name.out" 2> "$name.err"
    echo $? > "$name.status"
}

# start NAME COMMAND...: the same in the background, with its pid in $started. `finish NAME` waits for it.
start() {
    local name="$1"
    shift
    "$@" > "$name.out" 2> "$name.err" &
    started=$!
    echo $started > "$name.pid"
}

finish() {
    wait "$(cat "$1.pid")"
    echo $? > "$1.status"
}

# wait_for COMMAND...: until it succeeds. After a minute the script ends.
wait_for() {
    local deadline=$(($(date +%s) + 60))
    until "$@" 2> /dev/null; do
        [ "$(date +%s)" -lt $deadline ] || { echo "gave up waiting for: $*"; exit 1; }
        sleep 0.1
    done
}

# as_user COMMAND...: as the ordinary user "user" (uid 1000).
as_user() {
    su user -c 'PATH=/usr/local/bin:/bin exec "$@"' -- sh "$@"
}
