// The neutral events that every reader yields and the analyzer takes, whatever the file's format.
#pragma once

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
    EVENT_RUNNING,  // core; tid and name were seen on it. Counts only where no switch there says who ran
    EVENT_SAMPLE,   // core or NO_CORE; tid and name; stack; amount is its period (see struct sampling)
    EVENT_WAIT_STACK, // core; tid blocks at `stack`; comes just before or just after that switch
    EVENT_MARK,       // core or NO_CORE; tid; `name` is the mark's; detail: enum mark_kind
    EVENT_LOST,   // core lost `amount` events (0: an unknown number) since its last one, or since the start
    EVENT_PAUSE,  // collection stops: on every core with NO_CORE, else that core goes offline
    EVENT_RESUME, // the reverse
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
    };
    union {
        uint64_t amount;
        string_id other_name;
        struct {
            uint16_t from_core, to_core;
        };
    };
};
