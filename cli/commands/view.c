// ccviz view: serves the interactive viewer until it is interrupted.
#include "base/units.h"
#include "cli/shown.h"
#include "viewer/server/server.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct flag view_flags[] = {
    {"port", "N", "listen on this port of 127.0.0.1; a free one unless given"},
    {"no-open", NULL, "only print the address; open no browser"},
    {"source-dir", "DIR", "show source from here too, beside the working directory; may be repeated"},
    {0},
};

// Started in a session of its own, so that Ctrl-C here leaves the browser alone.
static void open_browser(char *address)
{
    const char *chosen = getenv("BROWSER");
    bool has_screen = (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY")) && !getenv("SSH_CONNECTION");
    AUTO_FREE char *program = string_copy(chosen && *chosen ? chosen : has_screen ? "xdg-open" : "");
    if (!*program)
        return;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
    int failure = posix_spawnp(&(pid_t){0}, program, &actions, &attributes,
                               (char *[]){program, address, NULL}, environ);
    if (failure)
        console_warning("cannot run %s: %s; open the address yourself", program, strerror(failure));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
}

// SSH_CONNECTION is "CLIENT PORT SERVER PORT".
static void explain_forwarding(const char *connection, uint16_t port)
{
    AUTO_FREE char *words = string_copy(connection);
    char *rest = words;
    strsep(&rest, " ");
    strsep(&rest, " ");
    const char *host = strsep(&rest, " ") ?: "HOST", *user = getenv("SUDO_USER") ?: getenv("USER");
    bool usual_port = !rest || strcmp(rest, "22") == 0;
    console_note("To reach it over ssh, run this on your own machine, and open the address there:");
    console_note("    ssh -N -L %u:127.0.0.1:%u %s%s%s%s%s%s", port, port, usual_port ? "" : "-p ",
                 usual_port ? "" : rest, usual_port ? "" : " ", user ?: "", user ? "@" : "", host);
}

static struct ccviz_error *check_directories(const text_array *directories)
{
    struct stat status;
    array_each (directory, directories)
        if (stat(*directory, &status) != 0 || !S_ISDIR(status.st_mode))
            return error_usage("--source-dir: %s is not a directory", *directory);
    return NULL;
}

// A trace that is slow to open gets its address early, and the page then shows how far it is.
struct opening {
    struct progress progress; // first, so that its callback finds the rest
    const struct arguments *arguments;
    struct server *server;
    int64_t began_ns;
    bool is_announced;
};

static struct ccviz_error *announce(struct opening *opening)
{
    const struct server *server = opening->server;
    if (opening->is_announced)
        return NULL;
    opening->is_announced = true;
    AUTO_FREE char *address = string_format("http://127.0.0.1:%u/%s/", server->port, server->token);
    AUTO_BUFFER struct buffer line = {0};
    buffer_printf(&line, "%s\n", address);
    TRY(console_write(&line));
    const char *connection = getenv("SSH_CONNECTION");
    if (connection)
        explain_forwarding(connection, server->port);
    if (!flag_given(opening->arguments, "no-open"))
        open_browser(address);
    console_note("Serving the viewer at that address. Ctrl-C stops it.");
    return NULL;
}

static void stop_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_SUCCESS);
}

static void show_progress(struct progress *progress, const char *doing, uint64_t done, uint64_t total)
{
    struct opening *opening = (struct opening *)progress;
    progress_report(console_progress(), doing, done, total);
    opening->server->doing = doing;
    opening->server->percent = total ? 100 * MIN(done, total) / total : 0;
    if (opening->is_announced || monotonic_ns() - opening->began_ns < NS_PER_S)
        return;
    signal(SIGINT, stop_at_once);
    signal(SIGTERM, stop_at_once);
    AUTO_ERROR struct ccviz_error *error = server_start(opening->server) ?: announce(opening);
    if (error && opening->is_announced)
        console_warning("%s", error->message);
}

static struct ccviz_error *run_view(struct arguments *arguments)
{
    int64_t port = 0;
    AUTO_ARRAY text_array directories = flag_texts(arguments, "source-dir");
    TRY(flag_integer(arguments, "port", 0, UINT16_MAX, &port));
    TRY(check_directories(&directories));
    AUTO_SERVER struct server server;
    TRY(server_listen(&server, port));
    struct opening opening = {{show_progress}, arguments, &server, monotonic_ns()};
    AUTO_SHOWN struct shown shown = {.viewer.source_directories = {directories.items, directories.count},
                                     .progress = &opening.progress};
    TRY(shown_open(&shown, arguments));

    // Only the wait below takes them. The workers inherit the mask, and end when the server does.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    TRY(server_show(&server, &shown.viewer));
    TRY(announce(&opening));
    sigwait(&endings, &(int){0});
    return NULL;
}

const struct command view_command = {
    .name = "view",
    .usage = "[TRACE [AFTER]]",
    .summary = "explore a trace, or compare two, in the browser",
    .details =
        "Prints the viewer's address and serves it on 127.0.0.1 until Ctrl-C. In the page, ? lists the keys.",
    .flags = {view_flags, selection_flags},
    .examples = {"ccviz view trace.dat", "ccviz view before.dat after.dat",
                 "ccviz view trace.dat --no-open --port 8080"},
    .most_operands = 2,
    .run = run_view,
};
