# shellcheck shell=dash
# A disk's requests, page faults and system calls, in a recording that is large enough to hold its index.
dd if=/dev/zero of=/tmp/disk bs=1M count=4
losetup /dev/loop0 /tmp/disk
cat /sys/block/loop0/stat > before
# Small chunks make a short trace a large one.
CCVIZ_CHUNK_ROWS=100 run copy ccviz record -o copy.dat -e disk -e faults -e syscalls -- \
    dd if=/dev/zero of=/dev/loop0 bs=64k count=60 oflag=direct
cat /sys/block/loop0/stat > after
losetup -d /dev/loop0
rm /tmp/disk
