// The viewer's page as one file.
#pragma once

#include "base/buffer.h"

// `parts` is as parts.h writes them.
void report_page_write(struct buffer *html, const char *parts);
