// Recording as a library call. In order, from one thread:
//
//     recorder_open      sets up the kernel's side
//     recorder_follow    names the target, which may be a child that was forked just now and waits to exec
//     recorder_follow_fork   only for a stand-in
//     recorder_run       until the target ends, a limit is reached, or recorder_request asks it to stop
//     recorder_finish    writes the trace
//     recorder_close
//
// It installs no signal handler, and neither signals nor reaps the target.
#pragma once

#include "base/core_set.h"
#include "base/progress.h"
#include "collector/ftrace/event_groups.h"
#include "collector/samples/sampler.h"

#include <sys/types.h>

// All zeros, but for the path, is the default. Everything must outlast the recorder.
struct record_options {
    const char *path;
    uid_t owner; // with `group`: who gets the trace, where root records for someone else; 0 keeps it
    gid_t group;
    int64_t duration_ns;
    int64_t buffer_bytes; // the kernel's, for each core
    int64_t max_bytes;    // before compression
    int64_t last_ns;      // keep only the newest stretch, in memory
    bool paused;
    struct sampler_options sampler;
    const struct event_request *events; // beside the scheduler's; those that are implied come last
    size_t event_count;
};

// With neither a pid nor a cgroup, the whole machine.
struct record_target {
    pid_t pid;
    char *const *program; // where `pid` waits to exec: its command, ending in NULL
    bool adopts_orphans;  // the caller is a subreaper that reaps its children, which all belong to the target
    const char *cgroup;   // its directory
    bool is_stand_in;     // `pid` has yet to fork the process that will exec: see launch_renew
};

struct record_status {
    int64_t elapsed_ns;
    double cpu_percent; // of all cores, since the last status; NAN where not known
    uint64_t events, lost_events, samples;
    uint64_t size_bytes; // before compression
    bool paused;
};

enum record_end {
    END_TARGET_GONE,
    END_DURATION,
    END_REQUESTED,
    END_MAX_SIZE,
    END_DISK_FULL,
    END_WRITE_FAILED,
};

struct record_outcome {
    int64_t duration_ns;
    uint64_t events, lost_events, samples;
    bool lost_more;                          // than could be counted
    uint64_t own_switches, machine_switches; // the recorder's share; both 0 where not known
    uint64_t file_bytes;
    bool kept_old; // an earlier trace is now PATH.old
};

// Called on the thread that runs the recorder. Any member may be NULL.
struct record_listener {
    void (*note)(struct record_listener *listener, const char *text);
    void (*status)(struct record_listener *listener, const struct record_status *status); // once a second
    struct progress *progress;
};

struct recorder;

// Where neither ftrace nor perf is allowed, the error says how to get them. `listener` may be NULL.
MUST_CHECK struct ccviz_error *recorder_open(const struct record_options *options,
                                             struct record_listener *listener, struct recorder **opened);
MUST_CHECK struct ccviz_error *recorder_follow(struct recorder *recorder, const struct record_target *target);

// The stand-in has forked `pid`, since this time, and has been reaped. The trace begins here.
void recorder_follow_fork(struct recorder *recorder, pid_t pid, int64_t since_ns);

enum record_end recorder_run(struct recorder *recorder);

const struct trace_facts *recorder_facts(const struct recorder *recorder); // with the warnings so far

enum record_request {
    REQUEST_STOP,
    REQUEST_TOGGLE_PAUSE,
    REQUEST_SNAPSHOT, // with last_ns: write what is held to PATH with a number in it, and go on
    REQUEST_LOOK,     // the target may have ended
};

// From any thread, or a signal handler.
void recorder_request(struct recorder *recorder, enum record_request request);

// Before recorder_finish, for a launched program that ran to its own end.
void recorder_note_exit(struct recorder *recorder, int64_t wall_ns, int exit_status);

MUST_CHECK struct ccviz_error *recorder_finish(struct recorder *recorder, struct record_outcome *outcome);

// Leaves nothing in tracefs, and no spool unless the trace could not be written. Accepts NULL.
void recorder_close(struct recorder **closed);

#define AUTO_RECORDER AUTO(recorder_close)
