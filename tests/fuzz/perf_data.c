// Fuzzes the perf.data reader.
#include "tests/fuzz/harness.h"

FUZZ_READER(perf_data_reader)
