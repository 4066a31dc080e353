# shellcheck shell=dash disable=SC1091
# Programs in C++, Rust and Go, each with one hot function. Go's is stripped.
# files: programs/hot-c++ programs/hot-rust programs/hot-go
tar -xf /results/files/native.tar -C / && . /opt/load.sh

for language in c++ rust go; do
    run "$language" ccviz record -o "$language.dat" -- "/opt/hot-$language"
done
