// The parsers of each version's headers. `in` stands after the start that both share.
#pragma once

#include "formats/dat/file.h"

MUST_CHECK struct ccviz_error *dat_read_version_6(struct dat_file *file, struct cursor *in);
MUST_CHECK struct ccviz_error *dat_read_version_7(struct dat_file *file, struct cursor *in);

// The formats of trace_printk, in either version; empty where they are damaged. They may lie in `storage`.
struct cursor dat_printk_formats(struct dat_file *file, struct buffer *storage);
