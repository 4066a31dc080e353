// The terminal as a full screen that is redrawn, and waiting for a key, a signal or a deadline.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <signal.h>
#include <termios.h>

struct screen {
    bool is_open, is_shown, has_keys;
    int signals; // a signalfd
    sigset_t usual_signals;
    struct termios usual_modes;
};

// From here on a signal to end comes as KEY_QUIT. Unless `shown`, the terminal is left alone.
MUST_CHECK struct ccviz_error *screen_open(struct screen *screen, bool shown);
void screen_close(struct screen *screen); // accepts all zeros

size_t screen_rows(void);
MUST_CHECK struct ccviz_error *screen_draw(const char *lines); // as many as fit

enum {
    KEY_NONE,
    KEY_RESIZE = 0x100,
    KEY_QUIT = 'q',
};

int screen_await_key(struct screen *screen, int64_t deadline_ns); // KEY_NONE at the deadline
