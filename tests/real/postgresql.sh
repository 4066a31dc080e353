# shellcheck shell=dash disable=SC1091
# Debian's PostgreSQL under pgbench's reads.
# files: postgresql packages
tar -xf /results/files/postgresql.tar -C / && . /opt/load.sh

run initdb as_user initdb --no-sync --locale C -A trust -D /tmp/database
start server su user -c "exec /usr/local/bin/postgres -D /tmp/database -h 127.0.0.1 -k /tmp -c jit=off"
server=${started:?}
wait_for pg_isready -q -h 127.0.0.1 -U user -d postgres
run tables pgbench -h 127.0.0.1 -U user -i -I dtGvp postgres
record_server "$server" pgbench -h 127.0.0.1 -U user -n -S -c 2 -T 300 postgres
