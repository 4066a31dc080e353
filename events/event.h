// The neutral events that every reader yields and the analyzer takes, whatever the file's format.
#pragma once

#include "base/bounds.h"
#include "base/intern.h"

enum {
    TID_IDLE = 0,
    // In a switch: someone the trace does not watch, as in a trace of one process. As a waker or a parent:
    // unknown.
    TID_UNKNOWN = -1,
    // In any event but a switch: whoever runs on the event's core at its time.
    TID_RUNNING = -2,
};

#define NO_CORE UINT16_MAX

// Each kind lists the fields that it uses beyond its time. A `name` may always be NO_STRING.
enum event_kind {
    EVENT_SWITCH,   // core; tid and name leave; other_tid and other_name come in; detail: enum leave_reason
    EVENT_WAKE,     // core; tid and name are woken by other_tid (TID_IDLE for an interrupt); enum wake_source
    EVENT_MIGRATE,  // core; tid and name; from_core, to_core
    EVENT_FORK,     // core; tid and name are made by other_tid; detail: enum fork_kind
    EVENT_EXEC,     // core; tid, which was other_tid before; name
    EVENT_EXIT,     // core; tid and name begin to exit; switches may follow
    EVENT_RENAME,   // tid; name
    EVENT_PROCESS,  // tid belongs to the process other_tid; name counts only where none is known yet
    EVENT_TARGET,   // tid, and all that it forks from now on, is what was recorded
    EVENT_AFFINITY, // tid may run on the cores that `name` lists, as "0-3,8"
    EVENT_POLICY,  // tid has the scheduling policy `name`: normal, batch, idle, fifo, round-robin or deadline
    EVENT_RUNNING, // core; tid and name were seen on it. Counts only where no switch there says who ran
    EVENT_SAMPLE,  // core or NO_CORE; tid and name; stack; amount is its period (see struct sampling)
    // core; tid blocks at `stack`; comes just before or just after that switch. On a futex, amount may be its
    // address and `name` the global variable that holds it.
    EVENT_WAIT_STACK,
    EVENT_WAKE_STACK, // core; tid, at `stack`, wakes the thread whose id is `amount`; close to that wake-up
    // Within the last window_us, the target's cgroup got CPU quota after it had run out. Its throttled time,
    // summed over the cores, grew by `amount`.
    EVENT_REFILL,
    EVENT_MARK,   // core or NO_CORE; tid; `name` is the mark's; detail: enum mark_kind
    EVENT_LOST,   // core lost `amount` events (0: an unknown number) since its last one, or since the start
    EVENT_PAUSE,  // collection stops: on every core with NO_CORE, else that core goes offline
    EVENT_RESUME, // the reverse
};

enum {
    EVENT_KINDS = EVENT_RESUME + 1,
    // In a tracepoint's common_flags.
    TRACE_FLAGS_HARD_INTERRUPT = 0x08,
    TRACE_FLAGS_SOFT_INTERRUPT = 0x10,
};

enum leave_reason {
    LEFT_PREEMPTED, // still runnable
    LEFT_SLEEPING,  // also an idle or parked kernel thread, and any block whose kind is not told
    LEFT_UNINTERRUPTIBLE,
    LEFT_STOPPED,   // by a signal or a debugger
    LEFT_DEAD,      // or a zombie
    LEFT_UNCOUNTED, // it exited, and the source does not report a last switch: ends the slice, counts no
                    // switch
    LEFT_UNSEEN,    // the model's own: the slice ends with no switch, at a gap, a pause or the trace's end
};

// The thread has exited.
static inline bool leave_is_last(enum leave_reason reason)
{
    return reason == LEFT_DEAD || reason == LEFT_UNCOUNTED;
}

enum wake_context {
    WAKE_IN_TASK, // or the source does not say
    WAKE_IN_HARD_INTERRUPT,
    WAKE_IN_SOFT_INTERRUPT,
};

enum wake_source {
    WAKE_WAKING,
    WAKE_WAKEUP, // counts only in a trace with no WAKE_WAKING
    WAKE_NEW,
};

enum fork_kind {
    FORK_UNTOLD,
    FORK_THREAD,
    FORK_PROCESS,
};

enum mark_kind {
    MARK_MOMENT,
    MARK_BEGIN,
    MARK_END, // of the thread's latest open span of that name; with NO_STRING, of any name
};

// The kernel's number runs from -1 (deadline) through 0-99 (real-time) to 139 (nice 19). An event holds it 2
// higher, so that 0 is unknown.
enum {
    PRIORITY_UNKNOWN = 0,
    PRIORITY_BIAS = 2,
};

static inline uint8_t priority_of(int64_t kernel_priority)
{
    return kernel_priority >= -1 && kernel_priority < 140 ? kernel_priority + PRIORITY_BIAS
                                                          : PRIORITY_UNKNOWN;
}

// For a format that must give one.
static inline int32_t priority_or_usual(uint8_t priority)
{
    return priority ? priority - PRIORITY_BIAS : 120;
}

struct event {
    int64_t time_ns; // on the trace's own clock
    uint8_t kind;
    uint8_t detail;
    uint16_t core; // below MAX_CORES, or NO_CORE
    int32_t tid;
    string_id name;
    union {
        int32_t other_tid;
        uint32_t stack;
        int32_t window_us;
    };
    union {
        uint64_t amount;
        struct { // of a switch
            string_id other_name;
            uint8_t priority, other_priority; // see priority_of
        };
        struct {
            uint16_t from_core, to_core;
        };
        struct { // of a wake-up
            uint16_t target_core;
            bool has_target;
            uint8_t context; // enum wake_context
        };
    };
};

// What a kind of event is. Nothing depends on the order of the kinds.
struct event_traits {
    bool from_scheduler;      // one of the scheduler's tracepoints
    bool shows_core_recorded; // its core was being recorded at its time
    bool names_thread;        // `name` is the kernel's name for `tid`
    bool is_life_event;       // a thread's birth, change of identity or exit
    bool sets_paused;
    bool has_stack;
};

extern const struct event_traits event_traits[EVENT_KINDS];

// Fills in a wake-up's target and context. `flags` are a tracepoint's common_flags. An interrupt is no
// thread's doing, so its waker becomes TID_IDLE.
static inline void event_describe_wake(struct event *event, uint64_t target_core, uint64_t flags)
{
    event->has_target = target_core < MAX_CORES;
    event->target_core = event->has_target ? target_core : 0;
    bool is_hard = flags & TRACE_FLAGS_HARD_INTERRUPT, is_soft = flags & TRACE_FLAGS_SOFT_INTERRUPT;
    // With no branch, since contexts come in no order that a processor could predict.
    event->context = is_hard * WAKE_IN_HARD_INTERRUPT + (is_soft > is_hard) * WAKE_IN_SOFT_INTERRUPT;
    event->other_tid *= !(is_hard | is_soft);
}
