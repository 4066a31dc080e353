// Fuzzes the Perfetto reader.
#include "tests/fuzz/harness.h"

FUZZ_READERS(&perfetto_reader)
