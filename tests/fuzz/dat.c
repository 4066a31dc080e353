// Fuzzes the trace.dat reader, with its event formats and ccviz's own sections.
#include "tests/fuzz/harness.h"

FUZZ_READERS(&dat_reader)
