// The processes of a trial.
#include "tuner/supervisor.h"

#include "base/text.h"
#include "base/units.h"
#include "collector/own_threads.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_NS (3 * NS_PER_S)
#define LONGEST_KILL_NS (30 * NS_PER_S)
#define LOOK_AGAIN_NS (10 * NS_PER_MS)

enum {
    KEPT_BYTES = 4 << 20,
    READ_BYTES = 64 << 10,
};

// The caller comes first in it.
static void find_own_tree(struct process_tree *tree)
{
    process_tree_add(tree, getpid());
    process_tree_refresh(tree);
}

struct ccviz_error *supervisor_open(struct supervisor *supervisor)
{
    sigset_t awaited = ending_signals();
    sigaddset(&awaited, SIGCHLD);
    *supervisor = (struct supervisor){.signals = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK)};
    if (supervisor->signals < 0)
        return error_errno("cannot watch for signals");
    for (size_t i = 0; i < JOB_COUNT; i++)
        supervisor->jobs[i].pipe = -1;
    signal(SIGCHLD, SIG_DFL); // where it is ignored, no status can be had
    sigprocmask(SIG_BLOCK, &awaited, &supervisor->usual_signals);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    AUTO_PROCESS_TREE struct process_tree own = {0};
    find_own_tree(&own);
    for (size_t i = 1; i < own.processes.count; i++)
        array_push(&supervisor->strangers.processes, own.processes.items[i]);
    return NULL;
}

void supervisor_close(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    close(supervisor->signals);
    sigprocmask(SIG_SETMASK, &supervisor->usual_signals, NULL);
    process_tree_free(&supervisor->strangers);
}

// Runs in the child.
static void detach(void *output)
{
    setsid();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(*(int *)output, STDOUT_FILENO);
    dup2(*(int *)output, STDERR_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

struct ccviz_error *supervisor_spawn(struct supervisor *supervisor, struct job *job, char *const *program,
                                     const struct account *account)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return error_errno("cannot start %s", program[0]);
    AUTO_CLOSE int writes = ends[1];
    job->pipe = ends[0];
    fcntl(job->pipe, F_SETFL, O_NONBLOCK);
    const struct launch_options options = {program, account, &supervisor->usual_signals, detach, &writes};
    return launch_hold(&job->launch, &options);
}

struct ccviz_error *job_release(struct job *job)
{
    job->start_ns = monotonic_ns();
    return launch_release(&job->launch, &(int){0});
}

// True where there may be more.
static bool take_output(struct job *job)
{
    if (job->pipe < 0)
        return false;
    struct buffer *output = &job->output;
    if (output->size > 2 * KEPT_BYTES) {
        memmove(output->bytes, output->bytes + output->size - KEPT_BYTES, KEPT_BYTES);
        output->size = KEPT_BYTES;
    }
    char *room = buffer_room(output, READ_BYTES);
    ssize_t got = read(job->pipe, room, READ_BYTES);
    for (ssize_t i = 0; i < got; i++)
        room[i] = room[i] ?: ' ';
    buffer_advance(output, MAX(got, 0));
    if (got == 0)
        close_descriptor(&job->pipe);
    return got > 0;
}

static void reap(struct supervisor *supervisor)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (struct job *job = supervisor->jobs; job < supervisor->jobs + JOB_COUNT; job++) {
            if (job->launch.pid == pid && !job->ended) {
                job->end_ns = monotonic_ns();
                job->ended = true;
                job->status = status;
            }
        }
    }
}

// Waits for one thing to happen, and deals with it.
static void attend(struct supervisor *supervisor, int64_t longest_ns)
{
    struct pollfd sources[JOB_COUNT + 1] = {[JOB_COUNT] = {supervisor->signals, POLLIN}};
    for (size_t i = 0; i < JOB_COUNT; i++)
        sources[i] = (struct pollfd){supervisor->jobs[i].pipe, POLLIN};
    ppoll(sources, COUNT_OF(sources), &(struct timespec){longest_ns / NS_PER_S, longest_ns % NS_PER_S}, NULL);
    for (struct signalfd_siginfo received; read(supervisor->signals, &received, sizeof received) > 0;)
        if (received.ssi_signo != SIGCHLD)
            supervisor->signal = (int)received.ssi_signo;
    reap(supervisor);
    for (size_t i = 0; i < JOB_COUNT; i++)
        take_output(&supervisor->jobs[i]);
}

void supervisor_await(struct supervisor *supervisor, const struct job *job, int64_t deadline_ns)
{
    for (int64_t left_ns; (left_ns = deadline_ns - monotonic_ns()) > 0; attend(supervisor, left_ns))
        if (job->ended || supervisor->jobs[JOB_PROGRAM].status || supervisor->signal)
            break;
    // All that it printed is in the pipe by now, which holds one read's worth.
    for (size_t i = 0; i < JOB_COUNT; i++)
        take_output(&supervisor->jobs[i]);
}

// Returns how many there are. Signal 0 only counts them.
static size_t signal_descendants(struct supervisor *supervisor, int signal_number)
{
    AUTO_PROCESS_TREE struct process_tree own = {0};
    find_own_tree(&own);
    process_tree_refresh(&supervisor->strangers);
    size_t count = 0;
    for (size_t i = 1; i < own.processes.count; i++) {
        bool is_stranger = false;
        array_each (stranger, &supervisor->strangers.processes)
            is_stranger |= stranger->pid == own.processes.items[i].pid;
        count += !is_stranger && kill(own.processes.items[i].pid, signal_number) == 0;
    }
    return count;
}

// A look through /proc can miss a child that changes parents meanwhile, so two in a row must find none.
void supervisor_end_all(struct supervisor *supervisor)
{
    int64_t start_ns = monotonic_ns(), waited_ns = 0;
    signal_descendants(supervisor, SIGTERM);
    for (int empty_looks = 0; empty_looks < 2 && waited_ns < LONGEST_KILL_NS;) {
        empty_looks =
            signal_descendants(supervisor, waited_ns < GRACE_NS ? 0 : SIGKILL) ? 0 : empty_looks + 1;
        attend(supervisor, empty_looks ? 0 : LOOK_AGAIN_NS);
        waited_ns = monotonic_ns() - start_ns;
    }
}

void supervisor_forget_jobs(struct supervisor *supervisor)
{
    for (struct job *job = supervisor->jobs; job < supervisor->jobs + JOB_COUNT; job++) {
        close_descriptor(&job->pipe);
        buffer_free(&job->output);
        *job = (struct job){.pipe = -1};
    }
}

enum {
    QUOTED_COLUMNS = 200
};

char *job_last_words(const struct job *job)
{
    const char *text = buffer_string(&job->output);
    size_t end = job->output.size;
    while (end && strchr(" \t\r\n", text[end - 1]))
        end--;
    if (!end)
        return string_copy("it printed nothing");
    const char *newline = memrchr(text, '\n', end), *start = newline ? newline + 1 : text;
    AUTO_FREE char *line = string_copy_part(start, text + end - start), *printable = text_printable(line);
    AUTO_FREE char *shortened = text_shorten(printable, QUOTED_COLUMNS);
    return string_format("its last line was \"%s\"", shortened);
}

struct ccviz_error *job_check(const struct job *job, const char *who)
{
    if (!job->ended || job->status == 0)
        return NULL;
    AUTO_FREE char *words = job_last_words(job);
    if (WIFSIGNALED(job->status))
        return error_new("%s was killed (%s); %s", who, strsignal(WTERMSIG(job->status)), words);
    return error_new("%s ended with status %d; %s", who, WEXITSTATUS(job->status), words);
}
