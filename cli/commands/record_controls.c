// What steers a recording from outside.
#include "cli/commands/record_controls.h"

#include "base/units.h"
#include "cli/console.h"
#include "collector/launch.h"
#include "collector/own_threads.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t heeded_signals(void)
{
    sigset_t signals = ending_signals();
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGUSR2);
    sigaddset(&signals, SIGCHLD);
    return signals;
}

sigset_t controls_block_signals(void)
{
    // These would end or stop the recorder. Blocked, they make only the call fail.
    static const int unwanted[] = {SIGPIPE, SIGXFSZ, SIGTTIN, SIGTTOU};
    sigset_t signals = heeded_signals(), before;
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        sigaddset(&signals, unwanted[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    return before;
}

// False where the recording is over.
static bool ask(struct controls *controls, enum record_request request)
{
    pthread_mutex_lock(&controls->lock);
    bool is_recording = controls->recorder;
    if (is_recording)
        recorder_request(controls->recorder, request);
    pthread_mutex_unlock(&controls->lock);
    return is_recording;
}

void controls_release_recorder(struct controls *controls)
{
    pthread_mutex_lock(&controls->lock);
    controls->recorder = NULL;
    pthread_mutex_unlock(&controls->lock);
}

static void reap_children(struct controls *controls)
{
    bool was_running = child_is_running(&controls->child);
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid != controls->child.pid || controls->child.ended)
            continue;
        controls->child.end_ns = monotonic_ns();
        controls->child.status = shell_status(status);
        controls->child.ended = true;
    }
    bool has_just_ended = was_running && controls->child.ended,
         others_run = pid == 0 && controls->child.is_alone;
    if ((has_just_ended || !others_run) && ask(controls, REQUEST_LOOK) && others_run &&
        !controls->interrupted)
        console_note(
            "%s has ended, but left processes running. They are recorded until they end; Ctrl-C stops sooner",
            controls->child.name);
}

static void take_signal(struct controls *controls)
{
    struct signalfd_siginfo signal;
    if (read(controls->signals, &signal, sizeof signal) != sizeof signal)
        return;
    if (signal.ssi_signo == SIGCHLD) {
        reap_children(controls);
    } else if (signal.ssi_signo == SIGUSR1 || signal.ssi_signo == SIGUSR2) {
        ask(controls, signal.ssi_signo == SIGUSR1 ? REQUEST_TOGGLE_PAUSE : REQUEST_SNAPSHOT);
    } else {
        controls->interrupted = true;
        ask(controls, REQUEST_STOP);
        bool was_typed =
            signal.ssi_code == SI_KERNEL && signal.ssi_signo != SIGHUP; // so the child has it too
        if (was_typed && !controls->has_keys && isatty(STDERR_FILENO))
            console_note("%s", ""); // ends the line that shows ^C
        if (child_is_running(&controls->child) && !was_typed)
            kill(controls->child.pid, signal.ssi_signo);
    }
}

// False once there are no more to be had.
static bool take_key(struct controls *controls)
{
    char key;
    if (read(STDIN_FILENO, &key, 1) != 1)
        return false;
    if (key == 'p' || key == ' ')
        ask(controls, REQUEST_TOGGLE_PAUSE);
    else if (key == 's')
        ask(controls, REQUEST_SNAPSHOT);
    else if (key == 'q')
        ask(controls, REQUEST_STOP);
    return true;
}

static void *watch(void *context)
{
    struct controls *controls = context;
    enum {
        SIGNALS,
        KEYS,
        QUIT,
        WATCHED
    };
    struct pollfd watched[WATCHED] = {
        [SIGNALS] = {controls->signals, POLLIN},
        [KEYS] = {controls->has_keys ? STDIN_FILENO : -1, POLLIN},
        [QUIT] = {controls->quit, POLLIN},
    };
    while (watched[QUIT].fd >= 0 || (child_is_running(&controls->child))) {
        if (poll(watched, WATCHED, -1) <= 0)
            continue;
        if (watched[SIGNALS].revents)
            take_signal(controls);
        if (watched[KEYS].revents && !take_key(controls))
            watched[KEYS].fd = -1;
        if (watched[QUIT].revents)
            watched[QUIT].fd = -1;
    }
    return NULL;
}

static bool is_in_foreground(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static bool take_terminal(struct termios *usual)
{
    if (!isatty(STDERR_FILENO) || !is_in_foreground() || tcgetattr(STDIN_FILENO, usual) < 0)
        return false;
    struct termios keys = *usual;
    keys.c_lflag &= ~(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    return tcsetattr(STDIN_FILENO, TCSANOW, &keys) == 0;
}

struct ccviz_error *controls_start(struct controls *controls, struct recorder *recorder,
                                   const struct child *child)
{
    *controls =
        (struct controls){true, PTHREAD_MUTEX_INITIALIZER, recorder, child ? *child : (struct child){0}};
    sigset_t signals = heeded_signals();
    controls->signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    controls->quit = eventfd(0, EFD_CLOEXEC);
    if (controls->signals < 0 || controls->quit < 0)
        return error_errno("cannot wait for signals");
    controls->has_keys = !controls->child.pid && take_terminal(&controls->usual_terminal);
    if (!thread_start(&controls->thread, "ccviz-signals", watch, controls))
        return error_errno("cannot start the thread that waits for signals");
    return NULL;
}

void controls_stop(struct controls *controls)
{
    if (!controls->is_started)
        return;
    if (controls->thread) {
        eventfd_write(controls->quit, 1);
        pthread_join(controls->thread, NULL);
    }
    if (controls->has_keys && is_in_foreground())
        tcsetattr(STDIN_FILENO, TCSANOW, &controls->usual_terminal);
    close_descriptor(&controls->signals);
    close_descriptor(&controls->quit);
    controls->is_started = false;
}
