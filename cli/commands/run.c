// ccviz run: a program under a placement, with nothing recorded.
#include "base/file.h"
#include "cli/command.h"
#include "cli/console.h"
#include "collector/launch.h"
#include "collector/placement.h"
#include "collector/placer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct flag run_flags[] = {
    {"place", "RULES", "[THREADS=]CORES, or all, compact, spread, cache, node; may be repeated"},
    {0},
};

// It keeps no file of the program's but standard error, and no signal meant for the program reaches it.
static _Noreturn void keep_placed(const struct placement *placement, pid_t program, int ready)
{
    setsid();
    dup2(ready, STDOUT_FILENO);
    close(STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    struct own_masks masks = own_masks_of_child(program);
    struct placer *placer = placer_start(placement, &masks);
    bool is_awaited = write_fully(STDOUT_FILENO, "", 1);
    if (is_awaited)
        placer_await(placer);
    struct ccviz_error *error = placer_stop(&placer);
    if (error)
        console_warning("%s", error->message);
    _exit(EXIT_SUCCESS);
}

// As a grandchild, so that the program finds no child that it did not make.
static struct ccviz_error *start_keeper(const struct placement *placement)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_errno("cannot make a pipe");
    AUTO_CLOSE int hears = ends[0];
    pid_t program = getpid(), child = fork();
    if (child == 0 && fork() == 0)
        keep_placed(placement, program, ends[1]);
    if (child == 0)
        _exit(EXIT_SUCCESS);
    close(ends[1]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return read(hears, &(char){0}, 1) == 1 ? NULL : error_new("cannot start the process that places threads");
}

static struct ccviz_error *run_placed(struct arguments *arguments)
{
    AUTO_ARRAY text_array rules = flag_texts(arguments, "place");
    if (!rules.count || !arguments->program)
        return error_usage(
            "run needs a placement and a program: ccviz run --place 'worker-*=2-5' -- ./server");
    AUTO_PLACEMENT struct placement placement = {0};
    array_each (text, &rules)
        TRY(placement_parse(&placement, *text));
    TRY(start_keeper(&placement));
    execvp(arguments->program[0], arguments->program);
    arguments->status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    return error_errno("cannot run %s", arguments->program[0]);
}

const struct command run_command = {
    .name = "run",
    .usage = "--place RULES -- CMD ARGS",
    .summary = "run a program under a placement; needs no privilege",
    .details =
        "As with taskset, the program takes over this process, with its signals and exit status. A small "
        "process beside it places threads as they are created and named, and ends with it.",
    .flags = {run_flags},
    .examples = {"ccviz run --place spread -- ./server",
                 "ccviz run --place 'worker-*=2-5;logger=0' -- ./server"},
    .runs_program = true,
    .run = run_placed,
};
