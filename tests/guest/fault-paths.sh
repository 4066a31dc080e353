# shellcheck shell=dash
# Root records into a folder where a user has planted links, with a lax umask and no reader for its messages.
umask 0
mkdir -m 700 secrets
mkdir -m 1777 shared
for name in trace.dat trace.dat.old trace.dat.spool-AAAAAA cores.svg; do
    echo secret > "secrets/$name"
    as_user ln -s "$PWD/secrets/$name" "shared/$name"
done
as_user ln -s "$PWD/secrets/new" shared/dangling.dat
as_user mkfifo shared/pipe.dat shared/pipe.txt
describe() {
    stat -c '%n %F %u %a %s' "$@"
}
describe secrets/* > secrets.before

run recover ccviz recover shared/trace.dat
start sudo env SUDO_UID=1001 SUDO_GID=1001 SUDO_USER=other ccviz record -o shared/trace.dat -- \
    mishaps hop 1-2 tell ready await go
wait_for test -s ready
describe shared/* > shared.during
touch go
finish sudo
run picture ccviz cores shared/trace.dat -o shared/cores.svg
run export timeout 60 ccviz export shared/trace.dat --to slices -o shared/pipe.txt
run pipe timeout 60 ccviz record --no-samples -o shared/pipe.dat -- true

{
    wait_for test -e unread
    ccviz record -o shared/dangling.dat -- mishaps hop 1-2 2>&1
    echo $? > unread.status
} | {
    exec <&-
    touch unread
}

cp shared/trace.dat shared/dangling.dat .
describe shared/* > shared.after
run again ccviz record --no-samples -o shared/trace.dat -- true
describe shared/trace.dat.old > kept
describe secrets/* > secrets.after
rm -r shared
ls /sys/kernel/tracing/instances > instances
