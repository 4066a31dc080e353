// Remembers and restores threads' own masks. A journal's lines are these:
//
//     own PID TID START_TICKS LIST     root LIST     given LIST     file PATH
#include "collector/own_masks.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALL_GIVEN_BACK "done\n"

static void write_down(struct own_masks *masks, const char *format, ...) PRINTF_LIKE(2, 3);

static void write_down(struct own_masks *masks, const char *format, ...)
{
    AUTO_FREE char *line = FORMATTED(format);
    if (masks->has_guard)
        send(masks->guard, line, strlen(line), MSG_NOSIGNAL);
    if (masks->journal_path && !write_fully(masks->journal, line, strlen(line)))
        masks->has_failed = !masks->has_guard;
}

static string_id list_id(struct own_masks *masks, const struct core_set *cores)
{
    AUTO_FREE char *list = core_set_format(cores);
    return strings_intern(&masks->lists, list);
}

static string_id current_list(struct own_masks *masks, pid_t tid)
{
    struct core_set cores;
    return affinity_get(tid, &cores) ? list_id(masks, &cores) : NO_STRING;
}

static bool was_given(const struct own_masks *masks, string_id list)
{
    return map_get(&masks->given_lists, list) != MAP_ABSENT;
}

static bool has_process(const struct process_tree *tree, pid_t pid)
{
    array_each (process, &tree->processes)
        if (process->pid == pid)
            return true;
    return false;
}

// A process is taken into the tree only if the thread is still the same one, since pids are used again.
static void replay_own(struct own_masks *masks, char *words)
{
    struct live_thread noted = {0}, living;
    noted.pid = (pid_t)strtol(words, &words, 10);
    noted.tid = (pid_t)strtol(words, &words, 10);
    noted.start_ticks = strtoull(words, &words, 10);
    map_put(&masks->by_thread, live_thread_key(&noted),
            strings_intern(&masks->lists, words + (*words == ' ')));
    if (!has_process(&masks->tree, noted.pid) && live_thread_read(noted.pid, noted.tid, &living) &&
        living.start_ticks == noted.start_ticks)
        process_tree_add(&masks->tree, noted.pid);
}

// Gives the path of the journal's file, within `text`, or NULL. A line that was cut short is passed over.
static const char *replay(struct own_masks *masks, char *text)
{
    const char *path = NULL;
    for (char *line; (line = strsep(&text, "\n")) && text;) {
        const char *kind = strsep(&line, " ");
        if (!line)
            continue;
        if (strcmp(kind, "own") == 0)
            replay_own(masks, line);
        else if (strcmp(kind, "root") == 0)
            masks->root_list = strings_intern(&masks->lists, line);
        else if (strcmp(kind, "given") == 0)
            map_put(&masks->given_lists, strings_intern(&masks->lists, line), 0);
        else if (strcmp(kind, "file") == 0)
            path = line;
    }
    return path;
}

// Its name does not match ccviz's, so that `pkill -9 ccviz` spares it.
static _Noreturn void stand_guard(int socket)
{
    setsid();
    prctl(PR_SET_NAME, "mask-guard");
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    dup2(socket, STDIN_FILENO);
    close(STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    struct buffer journal = {0};
    for (ssize_t size; (size = read(STDIN_FILENO, buffer_room(&journal, BUFSIZ), BUFSIZ)) > 0;)
        buffer_advance(&journal, size);
    if (!journal.size || ends_with(journal.bytes, ALL_GIVEN_BACK))
        _exit(EXIT_SUCCESS);
    struct own_masks masks = {.keeping = MASKS_FORGOTTEN};
    const char *path = replay(&masks, journal.bytes);
    size_t restored = own_masks_give_all_back(&masks);
    if (path)
        unlink(path);
    if (restored)
        dprintf(STDERR_FILENO, "ccviz was killed; its guard gave %zu %s own cores back\n", restored,
                restored == 1 ? "thread its" : "threads their");
    _exit(EXIT_SUCCESS);
}

struct ccviz_error *own_masks_guard(struct own_masks *masks)
{
    int ends[2], status = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return error_errno("cannot make a socket for the process that guards the threads' masks");
    masks->guard = ends[0];
    masks->has_guard = true;
    pid_t child = fork();
    if (child == 0) {
        pid_t guard = fork();
        if (guard == 0)
            stand_guard(ends[1]);
        _exit(guard < 0);
    }
    close(ends[1]);
    if (child > 0)
        waitpid(child, &status, 0);
    return child < 0 || status ? error_new("cannot start the process that guards the threads' masks") : NULL;
}

// The boot's id is in the name, since the folder may outlast a boot and start times count from it.
static char *journal_path(const struct process_tree *tree, enum mask_keeping keeping)
{
    AUTO_FREE char *boot = file_text("/proc/sys/kernel/random/boot_id");
    const struct live_process *root = tree->processes.items;
    return string_format("%s/ccviz-masks/%.8s-%d-%" PRIu64 ".%s", g_get_user_runtime_dir(), boot ?: "",
                         root->pid, root->start_ticks, keeping == MASKS_LEFT ? "left" : "borrowed");
}

// Takes up what an earlier run left in it, so that the first masks stay the threads' own.
static struct ccviz_error *open_journal(struct own_masks *masks, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    AUTO_CLOSE int journal = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (journal < 0 && masks->has_guard)
        return NULL;
    if (journal < 0)
        return error_errno("cannot write %s, which keeps the threads' masks for --undo (set XDG_RUNTIME_DIR)",
                           path);
    if (flock(journal, LOCK_EX | LOCK_NB) < 0)
        return error_new("another ccviz is placing process %d; end that one first",
                         masks->tree.processes.items[0].pid);
    AUTO_BUFFER struct buffer earlier = {0};
    TRY(file_read(path, &earlier));
    write_down(masks, "%sfile %s\n", buffer_string(&earlier), path); // to the guard alone
    replay(masks, earlier.bytes);
    masks->journal_path = string_copy(path);
    masks->journal = journal;
    journal = -1;
    return NULL;
}

struct ccviz_error *own_masks_open(struct own_masks *masks, enum mask_keeping keeping)
{
    masks->keeping = keeping;
    if (!masks->tree.processes.count)
        return NULL;
    if (keeping == MASKS_BORROWED || keeping == MASKS_LEFT) {
        AUTO_FREE char *path = journal_path(&masks->tree, keeping);
        TRY(open_journal(masks, path));
    }
    if (keeping == MASKS_DRY) {
        AUTO_FREE char *path = journal_path(&masks->tree, MASKS_LEFT);
        AUTO_BUFFER struct buffer earlier = {0};
        AUTO_ERROR struct ccviz_error *absent = file_read(path, &earlier);
        if (!absent && earlier.size)
            replay(masks, earlier.bytes);
    }
    if (!masks->root_list) {
        masks->root_list = current_list(masks, masks->tree.processes.items[0].pid);
        write_down(masks, "root %s\n", strings_text(&masks->lists, masks->root_list));
    }
    return NULL;
}

struct own_masks own_masks_of_child(pid_t child)
{
    struct own_masks masks = {.keeping = MASKS_FORGOTTEN};
    process_tree_add(&masks.tree, child);
    masks.root_list = current_list(&masks, child);
    return masks;
}

void own_masks_note(struct own_masks *masks, const struct live_thread *thread)
{
    string_id list = current_list(masks, thread->tid);
    uint32_t known = map_get(&masks->by_thread, live_thread_key(thread));
    if (!list || was_given(masks, list))
        list = known == MAP_ABSENT ? masks->root_list : known;
    if (list == known)
        return;
    map_put(&masks->by_thread, live_thread_key(thread), list);
    write_down(masks, "own %d %d %" PRIu64 " %s\n", thread->pid, thread->tid, thread->start_ticks,
               strings_text(&masks->lists, list));
}

const char *own_masks_list(const struct own_masks *masks, const struct live_thread *thread)
{
    uint32_t list = map_get(&masks->by_thread, live_thread_key(thread));
    return strings_text(&masks->lists, list == MAP_ABSENT ? masks->root_list : list);
}

bool own_masks_replace(struct own_masks *masks, const struct live_thread *thread,
                       const struct core_set *cores)
{
    own_masks_note(masks, thread);
    string_id list = list_id(masks, cores);
    if (masks->keeping == MASKS_DRY)
        return true;
    if (!was_given(masks, list))
        write_down(masks, "given %s\n", strings_text(&masks->lists, list));
    if (masks->has_failed) {
        errno = ENOSPC;
        return false;
    }
    map_put(&masks->given_lists, list, 0);
    if (!affinity_set(thread->tid, cores))
        return false;
    // The thread's cpuset may have narrowed it.
    string_id narrowed = current_list(masks, thread->tid);
    if (narrowed && !was_given(masks, narrowed) &&
        strcmp(strings_text(&masks->lists, narrowed), own_masks_list(masks, thread)) != 0) {
        map_put(&masks->given_lists, narrowed, 0);
        write_down(masks, "given %s\n", strings_text(&masks->lists, narrowed));
    }
    return true;
}

// From Linux 6.2 a mask that was asked for outlasts changes of the thread's cpuset. So a thread that had all
// that its cpuset allows asks for every core, and goes on following the cpuset.
static bool restore_mask(pid_t tid, const struct core_set *own)
{
    struct core_set every, got;
    memset(&every, 0xff, sizeof every);
    return (affinity_set(tid, &every) && affinity_get(tid, &got) && core_set_equal(&got, own)) ||
           affinity_set(tid, own);
}

bool own_masks_give_back(struct own_masks *masks, const struct live_thread *thread)
{
    string_id list = current_list(masks, thread->tid);
    const char *own = own_masks_list(masks, thread);
    if (masks->keeping == MASKS_DRY || !was_given(masks, list) ||
        strcmp(strings_text(&masks->lists, list), own) == 0)
        return false;
    struct core_set cores = {0};
    AUTO_ERROR struct ccviz_error *error = core_set_parse(&cores, own);
    return !error && restore_mask(thread->tid, &cores);
}

// A thread that is born meanwhile inherits a placed mask, so this goes on until a look finds none.
size_t own_masks_give_all_back(struct own_masks *masks)
{
    enum {
        MOST_LOOKS = 10
    };
    size_t restored = 0, before = SIZE_MAX;
    for (int look = 0; look < MOST_LOOKS && restored != before; look++) {
        before = restored;
        process_tree_refresh(&masks->tree);
        array_each (thread, &masks->tree.threads)
            restored += own_masks_give_back(masks, thread);
    }
    return restored;
}

void own_masks_close(struct own_masks *masks)
{
    if (masks->keeping == MASKS_BORROWED) {
        own_masks_give_all_back(masks);
        if (masks->journal_path)
            unlink(masks->journal_path);
    }
    if (masks->has_guard) {
        send(masks->guard, ALL_GIVEN_BACK, strlen(ALL_GIVEN_BACK), MSG_NOSIGNAL);
        close(masks->guard);
    }
    if (masks->journal_path)
        close(masks->journal);
    free(masks->journal_path);
    process_tree_free(&masks->tree);
    strings_free(&masks->lists);
    map_free(&masks->by_thread);
    map_free(&masks->given_lists);
    *masks = (struct own_masks){0};
}

struct ccviz_error *own_masks_undo(const struct process_tree *tree, size_t *restored)
{
    static const enum mask_keeping latest_first[] = {MASKS_BORROWED, MASKS_LEFT};
    size_t journals = 0;
    for (size_t i = 0; i < COUNT_OF(latest_first); i++) {
        AUTO_FREE char *path = journal_path(tree, latest_first[i]);
        if (access(path, F_OK) != 0)
            continue;
        AUTO_OWN_MASKS struct own_masks masks = {0};
        array_each (process, &tree->processes)
            process_tree_add(&masks.tree, process->pid);
        TRY(own_masks_open(&masks, latest_first[i]));
        *restored += own_masks_give_all_back(&masks);
        unlink(path);
        journals++;
    }
    if (journals)
        return NULL;
    return error_new("ccviz has left no placement on process %d; undo it as the user who made it",
                     tree->processes.items[0].pid);
}
