# shellcheck shell=dash disable=SC1091
# A Java program with one hot method.
# files: java programs/Hot.class
tar -xf /results/files/java.tar -C / && . /opt/load.sh

run java ccviz record -o java.dat -- java -Xmx64m -XX:+UseSerialGC -XX:+PreserveFramePointer \
    -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -cp /opt Hot
