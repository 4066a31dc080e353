// What a blocked thread waits for, as the functions on its stack tell.
#include "analyzer/threads/reasons.h"

#include "analyzer/events/spans.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdatomic.h>

const struct reason_name reason_names[REASON_COUNT] = {
    [REASON_LOCK] = {"lock", "Lock", "on a futex, a kernel mutex or a file lock"},
    [REASON_DISK] = {"disk", "Disk", "on storage"},
    [REASON_NETWORK] = {"network", "Network", "on a socket"},
    [REASON_POLL] = {"poll", "Poll", "in epoll, poll, select or io_uring"},
    [REASON_PIPE] = {"pipe", "Pipe", "on a pipe, an eventfd or a message queue"},
    [REASON_TIMER] = {"timer", "Timer", "asleep for a set time"},
    [REASON_MEMORY] = {"memory", "Memory", "in a page fault or in reclaim"},
    [REASON_CHILD] = {"child", "Child", "until a child process or a thread ends"},
    [REASON_STOPPED] = {"stopped", "Stopped", "by a signal, a debugger or the freezer"},
    [REASON_OTHER] = {"other", "Other", "for some other reason"},
    [REASON_UNKNOWN] = {"unknown", "Unknown Reason", "for a reason that the trace does not give"},
};

const struct wait_traits wait_traits[WAIT_KIND_COUNT] = {
    [WAIT_UNKNOWN] = {"unknown", NULL, REASON_UNKNOWN, .is_voluntary = true},
    [WAIT_MUTEX] = {"mutex", "a mutex", REASON_LOCK, .is_contention = true},
    [WAIT_KERNEL_LOCK] = {"kernel_lock", "a kernel lock", REASON_LOCK, .is_contention = true},
    [WAIT_FILE_LOCK] = {"file_lock", "a file lock", REASON_LOCK, .is_contention = true},
    [WAIT_FUTEX] = {"futex", "a futex", REASON_LOCK, .is_voluntary = true},
    [WAIT_CONDITION] = {"condition", "a condition variable", REASON_LOCK, .is_voluntary = true},
    [WAIT_BARRIER] = {"barrier", "a barrier", REASON_LOCK, .is_voluntary = true},
    [WAIT_JOIN] = {"join", "a thread's end", REASON_CHILD, .is_voluntary = true},
    [WAIT_CHILD] = {"child", "a child process", REASON_CHILD, .is_voluntary = true},
    [WAIT_DISK] = {"disk", "the disk", REASON_DISK},
    [WAIT_NETWORK] = {"network", "a socket", REASON_NETWORK, .is_voluntary = true},
    [WAIT_POLL] = {"poll", "an event", REASON_POLL, .is_voluntary = true},
    [WAIT_PIPE] = {"pipe", "a pipe", REASON_PIPE, .is_voluntary = true},
    [WAIT_TIMER] = {"timer", "a timer", REASON_TIMER, .is_voluntary = true},
    [WAIT_MEMORY] = {"memory", "memory", REASON_MEMORY},
    [WAIT_STOPPED] = {"stopped", NULL, REASON_STOPPED, .is_voluntary = true},
    [WAIT_SIGNAL] = {"signal", "a signal", REASON_OTHER, .is_voluntary = true},
    [WAIT_OTHER] = {"other", NULL, REASON_OTHER, .is_voluntary = true},
};

enum rule_place {
    IN_KERNEL,  // of these, the first in the table that matches any frame decides
    IN_LIBRARY, // of these, the innermost frame's
    IN_RUNTIME, // a runtime's own lock, which outranks the condition variable that it is built on
};

static const struct rule {
    enum rule_place place;
    enum wait_kind kind;
    const char *globs; // of function names, with spaces between
} rules[] = {
    {IN_KERNEL, WAIT_STOPPED, "do_signal_stop ptrace_stop do_freezer_trap __refrigerator"},
    {IN_KERNEL, WAIT_KERNEL_LOCK,
     "__mutex_lock* mutex_lock* rwsem_down_* down_read* down_write* percpu_rwsem_wait __down __down_* "
     "__lock_sock rt_spin_lock* rtlock_slowlock* __rwbase_read_lock rwbase_write_lock"},
    {IN_KERNEL, WAIT_MEMORY,
     "handle_mm_fault do_user_addr_fault do_page_fault handle_userfault try_to_free_* shrink_node "
     "reclaim_throttle *mem_cgroup_handle_over_high try_to_compact_pages __alloc_pages_slowpath "
     "migration_entry_wait*"},
    {IN_KERNEL, WAIT_MUTEX, "futex_lock_pi*"},
    {IN_KERNEL, WAIT_FUTEX, "futex_wait* __futex_wait futex_do_wait do_futex *sys_futex*"},
    {IN_KERNEL, WAIT_FILE_LOCK, "locks_lock_inode_wait fcntl_setlk* do_lock_file_wait *sys_flock"},
    {IN_KERNEL, WAIT_CONDITION, "*do_semtimedop"},
    {IN_KERNEL, WAIT_POLL,
     "ep_poll do_epoll_*wait do_poll do_sys_poll do_select core_sys_select io_cqring_wait* "
     "*sys_io_uring_enter"},
    {IN_KERNEL, WAIT_PIPE,
     "*pipe_read *pipe_write pipe_wait* fifo_open eventfd_read eventfd_write do_mq_timed* do_msgrcv "
     "do_msgsnd"},
    {IN_KERNEL, WAIT_DISK,
     "io_schedule* *folio_wait_* wait_on_page_* __wait_on_buffer submit_bio_wait blk_* jbd2_* xlog_* "
     "balance_dirty_pages* vfs_fsync* *sys_f*sync *sys_sync* wb_wait_for_completion do_io_getevents "
     "iomap_dio_* __iomap_dio_rw ext4_* xfs_* btrfs_* f2fs_* nfs_* nfs4_* fuse_* request_wait_answer "
     "p9_client_* v9fs_* cifs_* smb2_* ceph_* zfs_* zil_* zio_*"},
    {IN_KERNEL, WAIT_NETWORK,
     "sk_wait_data sk_stream_wait_* inet_* inet6_* tcp_* udp_* unix_* netlink_* sock_* __sock_* "
     "__sys_accept4* "
     "__sys_connect __skb_wait_for_more_packets"},
    {IN_KERNEL, WAIT_CHILD, "do_wait kernel_wait* wait_for_vfork_done kernel_clone _do_fork"},
    {IN_KERNEL, WAIT_TIMER,
     "do_nanosleep hrtimer_nanosleep* *sys_*nanosleep timerfd_read* msleep* usleep_range*"},
    {IN_KERNEL, WAIT_SIGNAL, "do_sigtimedwait sigsuspend *sys_pause signalfd_*"},

    {IN_RUNTIME, WAIT_MUTEX,
     "ObjectMonitor::enter* ObjectMonitor::EnterI* take_gil _PyMutex_Lock* LWLockAcquire* "
     "absl::*Mutex::LockSlow* parking_lot::raw_mutex::* parking_lot::raw_rwlock::* "
     "*AbstractQueuedSynchronizer.acquire runtime.lock2 GOMP_critical_* omp_set_lock*"},
    {IN_LIBRARY, WAIT_MUTEX,
     "*pthread_mutex_*lock* *pthread_rwlock_*lock* *lll_lock_wait* mtx_lock mtx_timedlock g_mutex_lock* "
     "*::lock_contended* *::read_contended* *::write_contended* std::mutex::lock* __cxa_guard_acquire"},
    {IN_LIBRARY, WAIT_CONDITION,
     "*pthread_cond_*wait* cnd_wait cnd_timedwait *sem_wait* *sem_timedwait* *sem_clockwait* g_cond_wait* "
     "*condition_variable*::wait* *Condvar::wait* *Parker::park* *thread::park* runtime.note*sleep* "
     "*_M_futex_wait_until* *__atomic_wait*"},
    {IN_LIBRARY, WAIT_BARRIER,
     "*pthread_barrier_wait* gomp_*barrier_wait* GOMP_barrier* __kmp_*barrier* std::barrier<*"},
    {IN_LIBRARY, WAIT_JOIN, "*pthread_join* *pthread_*join_* thrd_join std::thread::join*"},
    // These count only where the stack has no kernel frames.
    {IN_LIBRARY, WAIT_TIMER, "*nanosleep* usleep sleep"},
    {IN_LIBRARY, WAIT_POLL,
     "epoll_wait epoll_pwait* poll __poll ppoll select __select pselect io_uring_enter"},
    {IN_LIBRARY, WAIT_NETWORK, "accept accept4 connect recv recvfrom recvmsg send sendto sendmsg"},
    {IN_LIBRARY, WAIT_DISK, "fsync fdatasync sync syncfs msync"},
    {IN_LIBRARY, WAIT_CHILD, "wait waitpid waitid wait3 wait4"},
    {IN_LIBRARY, WAIT_FILE_LOCK, "flock lockf"},
};

// What read and write block on depends on the file, so they tell nothing.
static const struct rule system_calls[] = {
    {IN_KERNEL, WAIT_FUTEX, "futex futex_wait futex_waitv futex_time64"},
    {IN_KERNEL, WAIT_CONDITION, "semop semtimedop"},
    {IN_KERNEL, WAIT_FILE_LOCK, "flock fcntl"},
    {IN_KERNEL, WAIT_POLL, "epoll_*wait* poll ppoll* select pselect6* io_uring_enter"},
    {IN_KERNEL, WAIT_NETWORK, "accept* connect recv* sendto sendmsg sendmmsg"},
    {IN_KERNEL, WAIT_DISK, "fsync fdatasync sync* msync io_*getevents pread64 pwrite64"},
    {IN_KERNEL, WAIT_PIPE, "msgrcv msgsnd mq_timed*"},
    {IN_KERNEL, WAIT_TIMER, "*nanosleep*"},
    {IN_KERNEL, WAIT_CHILD, "wait4 waitid vfork"},
    {IN_KERNEL, WAIT_SIGNAL, "pause rt_sigsuspend rt_sigtimedwait*"},
};

// Beyond the indexes of rules.
enum {
    KERNEL_FUNCTION = COUNT_OF(rules),
    OPENMP_FUNCTION, // the distributions strip its runtime, whose threads wait at barriers
    PLAIN_FUNCTION,
};

static bool rule_matches(const struct rule *rule, const char *name)
{
    AUTO_FREE char *globs = string_copy(rule->globs);
    for (char *rest = globs; rest;)
        if (fnmatch(strsep(&rest, " "), name, 0) == 0)
            return true;
    return false;
}

static unsigned match_function(const struct model *model, uint32_t id)
{
    const struct function *function = &model->facts.stacks.functions.items[id];
    const struct module *module = &model->facts.stacks.modules.items[function->module];
    const char *whole = model_text(model, function->name), *module_name = model_text(model, module->name);
    bool in_kernel = module->kind == MODULE_KERNEL;
    // The compiler's copies of a kernel function are named like __mutex_lock.constprop.0.
    AUTO_FREE char *name = string_copy_part(whole, strcspn(whole, in_kernel ? "." : "@"));
    for (unsigned rule = 0; rule < COUNT_OF(rules); rule++)
        if ((rules[rule].place == IN_KERNEL) == in_kernel && rule_matches(&rules[rule], name))
            return rule;
    if (in_kernel)
        return *name == '[' ? PLAIN_FUNCTION : KERNEL_FUNCTION;
    return starts_with(module_name, "libgomp") || starts_with(module_name, "libomp") ? OPENMP_FUNCTION
                                                                                     : PLAIN_FUNCTION;
}

// Both caches hold one more than their value, so that 0 is "not yet". Threads that race store the same.
static unsigned function_rule(const struct stack_kinds *kinds, uint32_t function)
{
    unsigned known = atomic_load_explicit(&kinds->of_functions[function], memory_order_relaxed);
    if (!known) {
        known = match_function(kinds->model, function) + 1;
        atomic_store_explicit(&kinds->of_functions[function], known, memory_order_relaxed);
    }
    return known - 1;
}

static enum wait_kind match_stack(const struct stack_kinds *kinds, uint32_t stack)
{
    const struct stacks *stacks = &kinds->model->facts.stacks;
    unsigned kernel_rule = PLAIN_FUNCTION;
    enum wait_kind by_user = WAIT_UNKNOWN;
    for (; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
        unsigned rule =
            function_rule(kinds, stacks->frames.items[stacks->stacks.items[stack].frame].function);
        if (rule >= COUNT_OF(rules)) {
            kernel_rule = rule == KERNEL_FUNCTION ? MIN(kernel_rule, rule) : kernel_rule;
            by_user = rule == OPENMP_FUNCTION && !by_user ? WAIT_BARRIER : by_user;
        } else if (rules[rule].place == IN_KERNEL) {
            kernel_rule = MIN(kernel_rule, rule);
        } else if (!by_user || rules[rule].place == IN_RUNTIME) {
            by_user = rules[rule].kind;
        }
    }
    if (kernel_rule == PLAIN_FUNCTION)
        return by_user;
    enum wait_kind by_kernel = kernel_rule == KERNEL_FUNCTION ? WAIT_OTHER : rules[kernel_rule].kind;
    bool uses_futex = wait_traits[by_user].reason == REASON_LOCK || by_user == WAIT_JOIN;
    return (by_kernel == WAIT_FUTEX || by_kernel == WAIT_CONDITION) && uses_futex ? by_user : by_kernel;
}

enum wait_kind stack_wait_kind(const struct stack_kinds *kinds, uint32_t stack)
{
    if (stack == NO_STACK)
        return WAIT_UNKNOWN;
    unsigned known = atomic_load_explicit(&kinds->of_stacks[stack], memory_order_relaxed);
    if (!known) {
        known = match_stack(kinds, stack) + 1;
        atomic_store_explicit(&kinds->of_stacks[stack], known, memory_order_relaxed);
    }
    return known - 1;
}

static enum wait_kind system_call_kind(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(system_calls); i++)
        if (rule_matches(&system_calls[i], name))
            return system_calls[i].kind;
    return WAIT_UNKNOWN;
}

struct stack_kinds stack_kinds_new(const struct model *model)
{
    const struct stacks *stacks = &model->facts.stacks;
    struct stack_kinds kinds = {model, allocate(stacks->stacks.count, 1),
                                allocate(stacks->functions.count, 1)};
    const struct span_set *calls = event_spans(model, &system_call_spans);
    if (calls->lanes.count) {
        kinds.system_calls = calls;
        kinds.of_system_calls = allocate(calls->labels.texts.count, 1);
        for (size_t i = 0; i < calls->labels.texts.count; i++)
            kinds.of_system_calls[i] = system_call_kind(calls->labels.texts.items[i]);
    }
    return kinds;
}

void stack_kinds_free(struct stack_kinds *kinds)
{
    free((void *)STEAL(kinds->of_stacks));
    free((void *)STEAL(kinds->of_functions));
    free(STEAL(kinds->of_system_calls));
}
