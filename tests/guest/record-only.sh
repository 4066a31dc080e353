# shellcheck shell=dash
# The record-only build records the example server.

run record ccviz-record-only record -- server --workers 4 --duration 0.5
