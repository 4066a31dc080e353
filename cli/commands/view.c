// ccviz view: serves the interactive viewer until it is interrupted.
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

static struct ccviz_error *run_view(struct arguments *arguments)
{
    int64_t port = 0;
    AUTO_ARRAY text_array directories = flag_texts(arguments, "source-dir");
    TRY(flag_integer(arguments, "port", 0, UINT16_MAX, &port));
    TRY(check_directories(&directories));
    AUTO_SHOWN struct shown shown = {.viewer.source_directories = {directories.items, directories.count}};
    TRY(shown_open(&shown, arguments));

    // Blocked before the server's thread starts, so that only the wait below takes them.
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    AUTO_SERVER struct server server = {0};
    TRY(server_start(&server, &shown.viewer, port));

    AUTO_FREE char *address = string_format("http://127.0.0.1:%u/%s/", server.port, server.token);
    AUTO_BUFFER struct buffer line = {0};
    buffer_printf(&line, "%s\n", address);
    TRY(console_write(&line));
    const char *connection = getenv("SSH_CONNECTION");
    if (connection)
        explain_forwarding(connection, server.port);
    if (!flag_given(arguments, "no-open"))
        open_browser(address);
    console_note("Serving the viewer at that address. Ctrl-C stops it.");
    sigwait(&endings, &(int){0});
    pthread_sigmask(SIG_UNBLOCK, &endings, NULL); // a second one ends a long query too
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
