// The terminal as a full screen.
#include "cli/screen.h"

#include "base/units.h"
#include "cli/console.h"
#include "collector/own_threads.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

// The other screen, with no cursor and no wrapping of long lines.
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[?7h\033[?25h\033[?1049l"

static struct ccviz_error *send_text(const char *text)
{
    return console_write(&(struct buffer){(char *)text, strlen(text)});
}

struct ccviz_error *screen_open(struct screen *screen, bool shown)
{
    sigset_t signals = ending_signals();
    sigaddset(&signals, SIGWINCH);
    screen->signals = signalfd(-1, &signals, SFD_CLOEXEC);
    if (screen->signals < 0)
        return error_errno("cannot watch for signals");
    sigprocmask(SIG_BLOCK, &signals, &screen->usual_signals);
    screen->is_open = true;
    screen->is_shown = shown;
    screen->has_keys =
        shown && tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &screen->usual_modes) == 0;
    if (screen->has_keys) {
        struct termios modes = screen->usual_modes;
        modes.c_lflag &= ~(ICANON | ECHO);
        modes.c_cc[VMIN] = 1;
        modes.c_cc[VSUSP] = _POSIX_VDISABLE; // it would leave the shell on this screen
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    return shown ? send_text(ENTER) : NULL;
}

void screen_close(struct screen *screen)
{
    if (screen->has_keys)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &screen->usual_modes);
    if (screen->is_shown)
        ccviz_error_free(send_text(LEAVE));
    if (screen->is_open) {
        close(screen->signals);
        sigprocmask(SIG_SETMASK, &screen->usual_signals, NULL);
    }
    *screen = (struct screen){0};
}

size_t screen_rows(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_row ?: 24;
}

struct ccviz_error *screen_draw(const char *lines)
{
    AUTO_BUFFER struct buffer frame = {0};
    for (size_t row = 1, rows = screen_rows(); row <= rows; row++) {
        size_t length = strcspn(lines, "\n");
        buffer_printf(&frame, "\033[%zuH\033[K%.*s", row, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
    return console_write(&frame);
}

int screen_await_key(struct screen *screen, int64_t deadline_ns)
{
    for (int64_t left_ns; (left_ns = deadline_ns - monotonic_ns()) > 0;) {
        struct pollfd sources[] = {{screen->signals, POLLIN}, {screen->has_keys ? STDIN_FILENO : -1, POLLIN}};
        ppoll(sources, COUNT_OF(sources), &(struct timespec){left_ns / NS_PER_S, left_ns % NS_PER_S}, NULL);
        struct signalfd_siginfo received;
        unsigned char key;
        if (sources[0].revents && read(screen->signals, &received, sizeof received) > 0)
            return received.ssi_signo == SIGWINCH ? KEY_RESIZE : KEY_QUIT;
        if (sources[1].revents && read(STDIN_FILENO, &key, 1) != 1)
            return KEY_QUIT;
        if (sources[1].revents && key)
            return key;
    }
    return KEY_NONE;
}
