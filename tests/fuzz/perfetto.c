// Fuzzes the Perfetto reader.
#include "tests/fuzz/harness.h"

FUZZ_READER(perfetto_reader)
