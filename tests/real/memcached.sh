# shellcheck shell=dash disable=SC1091
# Debian's memcached under memcaslap.
# files: /usr/bin/memcached /usr/bin/memcaslap packages
tar -xf /results/files/memcached.tar -C / && . /opt/load.sh

start server /usr/bin/memcached -u user -l 127.0.0.1 -p 11211 -t 2
wait_for listens 11211
record_server "${started:?}" /usr/bin/memcaslap -s 127.0.0.1:11211 -T 1 -c 8 -w 1k -X 128 -t 300s
