# shellcheck shell=dash disable=SC1091
# Debian's Redis under redis-benchmark.
# files: /usr/bin/redis-server /usr/bin/redis-benchmark packages
tar -xf /results/files/redis.tar -C / && . /opt/load.sh

start server /usr/bin/redis-server --bind 127.0.0.1 --port 6379 --save ''
wait_for listens 6379
record_server "${started:?}" /usr/bin/redis-benchmark -h 127.0.0.1 -q -l -c 8 -P 16 -n 2000 -r 10000 -t set,get,zadd
