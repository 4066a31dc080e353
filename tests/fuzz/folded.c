// Fuzzes the reader of folded stacks.
#include "tests/fuzz/harness.h"

FUZZ_READER(folded_reader)
