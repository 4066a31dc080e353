// The viewer's page as one file.
#pragma once

#include "base/buffer.h"

// `answers` is base 64, for viewer/page/core/report.js to unpack.
void report_page_write(struct buffer *html, const char *answers);
