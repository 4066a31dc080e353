// Fuzzes the pprof reader.
#include "tests/fuzz/harness.h"

FUZZ_READER(pprof_reader)
