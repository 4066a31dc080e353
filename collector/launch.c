// Starts a program in two steps, as the caller or as the user whom root acts for.
#include "collector/launch.h"

#include "base/buffer.h"
#include "base/units.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum order {
    ORDER_EXEC,
    ORDER_RENEW,
};

static bool is_id(const char *text, int64_t *id)
{
    AUTO_ERROR struct ccviz_error *error = parse_integer(text ?: "", 0, UINT32_MAX - 1, id);
    return !error;
}

static void take_entry(struct account *account, const struct passwd *entry)
{
    *account = (struct account){entry->pw_uid, entry->pw_gid, string_copy(entry->pw_name),
                                string_copy(entry->pw_dir)};
    int count = 1;
    do
        array_reserve(&account->groups, count);
    while (getgrouplist(account->name, account->gid, account->groups.items, &count) < 0 &&
           (size_t)count > account->groups.capacity);
    account->groups.count = count;
}

struct ccviz_error *account_find(struct account *account, const char *user)
{
    int64_t uid, gid;
    bool by_sudo = !user;
    if (by_sudo && (geteuid() != 0 || !is_id(getenv("SUDO_UID"), &uid)))
        return NULL;
    const struct passwd *entry = by_sudo ? NULL : getpwnam(user);
    if (!by_sudo && !entry && !is_id(user, &uid))
        return error_usage("there is no user '%s'; --user takes a name or a uid", user);
    entry = entry ?: getpwuid(uid);
    uid = entry ? entry->pw_uid : uid;
    if (uid == geteuid())
        return NULL;
    if (geteuid() != 0)
        return error_new("only root can run a program as %s; use sudo, or leave out --user", user);
    if (entry)
        take_entry(account, entry);
    else
        *account = (struct account){uid, by_sudo && is_id(getenv("SUDO_GID"), &gid) ? gid : uid};
    return NULL;
}

void account_free(struct account *account)
{
    free(account->name);
    free(account->home);
    array_free(&account->groups);
}

typedef ARRAY(char *) environment;

// The caller's own, but where that names root the program would look for its files in root's home.
static environment environment_for(const struct account *account)
{
    environment entries = {0};
    for (char **entry = environ; *entry; entry++) {
        bool names_root = strcmp(*entry, "USER=root") == 0 || strcmp(*entry, "LOGNAME=root") == 0;
        if (account && account->name && names_root)
            array_push(&entries, string_format("%.*s=%s", (int)strcspn(*entry, "="), *entry, account->name));
        else if (account && account->home && strcmp(*entry, "HOME=/root") == 0)
            array_push(&entries, string_format("HOME=%s", account->home));
        else
            array_push(&entries, string_copy(*entry));
    }
    array_push(&entries, NULL);
    return entries;
}

static bool become(const struct account *account)
{
    return !account || !account->uid ||
           (setgroups(account->groups.count, account->groups.items) == 0 && setgid(account->gid) == 0 &&
            setuid(account->uid) == 0);
}

// Tells the parent the new pid, or a negated errno. Returns only in the new process.
static void pass_on(int channel)
{
#ifdef __s390__
    int pid = syscall(SYS_clone, 0L, CLONE_PARENT | SIGCHLD, 0L, 0L, 0L);
#else
    int pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0L, 0L, 0L, 0L);
#endif
    int answer = pid < 0 ? -errno : pid;
    if (pid)
        _exit(write(channel, &answer, sizeof answer) < 0);
}

// Tells the parent 0 once it is ready, and an errno wherever it fails.
static _Noreturn void be_child(const struct launch_options *options, int channel, char **entries)
{
    int cause = become(options->account) ? 0 : errno;
    if (!cause && options->prepare)
        options->prepare(options->context);
    if (write(channel, &cause, sizeof cause) < 0 || cause)
        _exit(EXIT_OWN_FAILURE);
    for (char order = ORDER_RENEW; order == ORDER_RENEW;) {
        if (TEMP_FAILURE_RETRY(read(channel, &order, 1)) != 1)
            _exit(EXIT_OWN_FAILURE);
        if (order == ORDER_RENEW)
            pass_on(channel);
    }
    if (options->signal_mask)
        sigprocmask(SIG_SETMASK, options->signal_mask, NULL);
    execvpe(options->program[0], options->program, entries);
    cause = errno;
    (void)!write(channel, &cause, sizeof cause);
    _exit(EXIT_CANNOT_RUN);
}

// 0 also where the channel has closed, as it does on exec.
static int await_child(const struct launch *launch)
{
    int cause = 0;
    return TEMP_FAILURE_RETRY(read(launch->channel, &cause, sizeof cause)) == sizeof cause ? cause : 0;
}

struct ccviz_error *launch_hold(struct launch *launch, const struct launch_options *options)
{
    int channel[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) < 0)
        return error_errno("cannot start %s", options->program[0]);
    AUTO_ARRAY environment entries = environment_for(options->account);
    pid_t pid = fork();
    if (pid == 0) {
        close(channel[0]);
        be_child(options, channel[1], entries.items);
    }
    int cause = errno;
    close(channel[1]);
    array_each (entry, &entries)
        free(*entry);
    *launch = (struct launch){MAX(pid, 0), channel[0], options->program[0]};
    if (pid < 0) {
        close_descriptor(&launch->channel);
        return error_new("cannot start %s: %s", launch->name, strerror(cause));
    }
    cause = await_child(launch);
    if (!cause)
        return NULL;
    launch_cancel(launch);
    return error_new("cannot run %s as another user: %s; `--user root` runs it as root", options->program[0],
                     strerror(cause));
}

struct ccviz_error *launch_renew(struct launch *launch)
{
    send(launch->channel, &(char){ORDER_RENEW}, 1, MSG_NOSIGNAL);
    int answer = await_child(launch);
    if (answer <= 0)
        return error_new("cannot start %s: %s", launch->name, strerror(-answer ?: ESRCH));
    TEMP_FAILURE_RETRY(waitpid(launch->pid, NULL, 0));
    launch->pid = answer;
    return NULL;
}

struct ccviz_error *launch_release(struct launch *launch, int *status)
{
    send(launch->channel, &(char){ORDER_EXEC}, 1, MSG_NOSIGNAL);
    int cause = await_child(launch);
    if (!cause) {
        close_descriptor(&launch->channel);
        return NULL;
    }
    const char *name = launch->name;
    launch_cancel(launch);
    *status = cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    if (cause == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0)
        return error_new("cannot run %s: it is not on the PATH; did you mean ./%s?", name, name);
    return error_new("cannot run %s: %s", name, strerror(cause));
}

void launch_cancel(struct launch *launch)
{
    if (!launch->pid || launch->channel < 0)
        return;
    shutdown(launch->channel, SHUT_RDWR); // later children may hold copies of it
    close(launch->channel);
    TEMP_FAILURE_RETRY(waitpid(launch->pid, NULL, 0));
    *launch = (struct launch){0};
}

int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

char *shell_quoted(char *const *words)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    struct buffer line = {0};
    for (char *const *word = words; *word; word++) {
        const char *quote = **word && !(*word)[strspn(*word, plain)] ? "" : "'";
        buffer_printf(&line, "%s%s", word == words ? "" : " ", quote);
        for (const char *at = *word; *at; at++)
            buffer_add(&line, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        buffer_text(&line, quote);
    }
    return buffer_steal(&line);
}
