// The command line's side of the terminal: results on standard output, all else on standard error.
#pragma once

#include "base/progress.h"
#include "render/terminal/print.h"

// Each is one line, safe to hold names from a trace.
void console_note(const char *format, ...) PRINTF_LIKE(1, 2);
void console_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void console_error(const char *format, ...) PRINTF_LIKE(1, 2);

// A line on standard error that the next one, or any other output, replaces. Only on a terminal.
void console_status(const char *format, ...) PRINTF_LIKE(1, 2);
void console_clear_status(void);

// Shows a bar, once the work has taken long enough to need one.
struct progress *console_progress(void);

struct terminal console_terminal(void); // standard output's; no colour and no limit where it is no terminal
MUST_CHECK struct ccviz_error *console_write(const struct buffer *text);
bool console_is_closed(void); // standard output's reader has gone
