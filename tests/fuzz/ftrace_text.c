// Fuzzes the reader of ftrace text.
#include "tests/fuzz/harness.h"

FUZZ_READER(ftrace_text_reader)
