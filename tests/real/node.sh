# shellcheck shell=dash disable=SC1091
# A Node program with one hot function: with a perf map, with a jitdump, and with neither.
# files: node programs/hot.js
tar -xf /results/files/node.tar -C / && . /opt/load.sh

run map ccviz record -o map.dat -- node --perf-basic-prof /opt/hot.js
run jitdump ccviz record -o jitdump.dat -- node --perf-prof /opt/hot.js
run plain ccviz record -o plain.dat -- node /opt/hot.js
rm -f ./*.dump ./*.log
