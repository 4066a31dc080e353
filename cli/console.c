// The command line's side of the terminal.
#include "cli/console.h"

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool status_shown, is_closed;

static struct terminal terminal_of(int descriptor)
{
    const char *kind = getenv("TERM"), *no_color = getenv("NO_COLOR");
    struct winsize size = {0};
    if (!isatty(descriptor))
        return (struct terminal){0};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return (struct terminal){!(no_color && *no_color) && !(kind && strcmp(kind, "dumb") == 0),
                             size.ws_col ?: 80};
}

struct terminal console_terminal(void)
{
    return terminal_of(STDOUT_FILENO);
}

void console_clear_status(void)
{
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = false;
}

static void say(const char *label, const char *style, char *message)
{
    AUTO_FREE char *owned = message, *printable = text_printable(owned);
    bool color = *label && terminal_of(STDERR_FILENO).color;
    console_clear_status();
    fprintf(stderr, "%s%s%s%s\n", color ? style : "", label, color ? "\033[0m" : "", printable);
}

void console_note(const char *format, ...)
{
    say("", "", FORMATTED(format));
}

void console_warning(const char *format, ...)
{
    say("warning: ", "\033[1;33m", FORMATTED(format));
}

void console_error(const char *format, ...)
{
    say("ccviz: ", "\033[1;31m", FORMATTED(format));
}

void console_status(const char *format, ...)
{
    size_t columns = terminal_of(STDERR_FILENO).columns;
    if (!columns)
        return;
    AUTO_FREE char *message = FORMATTED(format), *printable = text_printable(message);
    AUTO_FREE char *fitted = text_shorten(printable, columns - 1);
    fprintf(stderr, "\r%s\033[K", fitted);
    status_shown = true;
}

static void draw_bar(struct progress *progress, const char *doing, uint64_t done, uint64_t total)
{
    enum {
        BAR_CELLS = 24
    };
    static int64_t next_draw_ns;
    (void)progress;
    int64_t now_ns = monotonic_ns();
    if (!next_draw_ns)
        next_draw_ns = now_ns + 700 * NS_PER_MS;
    if (now_ns < next_draw_ns)
        return;
    next_draw_ns = now_ns + 100 * NS_PER_MS;
    double share = total ? (double)MIN(done, total) / (double)total : 0;
    AUTO_BUFFER struct buffer bar = {0};
    for (int cell = 0; cell < BAR_CELLS; cell++)
        buffer_text(&bar, cell < share * BAR_CELLS ? "█" : "░");
    console_status("%s %3.0f%%  %s", buffer_string(&bar), 100 * share, doing);
}

struct progress *console_progress(void)
{
    static struct progress bar = {draw_bar};
    return isatty(STDERR_FILENO) ? &bar : NULL;
}

struct ccviz_error *console_write(const struct buffer *text)
{
    console_clear_status();
    if (write_fully(STDOUT_FILENO, text->bytes, text->size))
        return NULL;
    // A reader that has had enough, as `head` does, is no failure.
    is_closed = errno == EPIPE;
    return is_closed ? NULL : error_errno("cannot write to standard output");
}

bool console_is_closed(void)
{
    return is_closed;
}
