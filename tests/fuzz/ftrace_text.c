// Fuzzes the reader of ftrace text.
#include "tests/fuzz/harness.h"

FUZZ_READERS(&ftrace_text_reader)
