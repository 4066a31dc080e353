# shellcheck shell=dash disable=SC1091
# A Python program with one hot function: with perf trampolines, and without.
# files: python programs/hot.py
tar -xf /results/files/python.tar -C / && . /opt/load.sh

run trampolines ccviz record -o trampolines.dat -- python3 -S -X perf /opt/hot.py
run plain ccviz record -o plain.dat -- python3 -S /opt/hot.py
