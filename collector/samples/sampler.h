// The part of a recording that comes from perf events: CPU samples, the stacks of waits and wakers, marks and
// call counts. All calls come from one thread, and times are CLOCK_MONOTONIC's.
#pragma once

#include "events/sink.h"

#include <sys/types.h>

enum stack_method {
    STACKS_DWARF,
    STACKS_FRAME_POINTERS,
};

enum {
    MAX_SAMPLE_HZ = 100000,
    MAX_STACK_COPY_BYTES = 60 << 10, // a whole record must fit in 64 KiB
};

// What the user asked for. All zeros is the default.
struct sampler_options {
    bool no_samples;
    int64_t frequency_hz;
    enum stack_method stacks;
    int64_t stack_copy_bytes;
    bool waits;
    bool why; // the stacks of waits and wakers, from smaller copies unless `waits` is set too
    const char *const *counted; // globs of the functions whose calls to count
    size_t counted_count;
};

// With neither pids nor a cgroup, the whole machine.
struct sampler_target {
    const pid_t *pids; // processes, in the recorder's pid namespace; what they fork is followed
    size_t pid_count;
    const char *program; // where pids[0] is a child that waits to exec: the command's first word
    const char *cgroup;  // its directory
    bool paused;
    bool tids_differ; // the switches come from ftrace, and the recorder is in a pid namespace
};

struct sampler;

// Fails only where something that the user asked for by name cannot be had. Where sampling is merely not
// allowed, the facts get a warning and the sampler yields nothing. Call it after other perf rings are mapped:
// it takes the lockable memory that is left.
MUST_CHECK struct ccviz_error *sampler_start(const struct sampler_options *options,
                                             const struct sampler_target *target, struct trace_facts *facts,
                                             struct sampler **started);

// Readable when sampler_drain is due. Draining at other times does no harm.
int sampler_descriptor(const struct sampler *sampler);

// Emits samples, the stacks of waits and wakers, and marks, in no certain order. The facts' strings and
// stacks only grow, and are a valid table after each call, with the names that symbol tables give.
void sampler_drain(struct sampler *sampler, struct event_sink *sink);

void sampler_pause(struct sampler *sampler, bool paused);

// Ends collection, drains what is left, and puts call counts and losses in the facts.
void sampler_stop(struct sampler *sampler, struct event_sink *sink);

// The slow part, for when all recording has ended: REPLACES the facts' stacks by ones with inlined frames,
// lines, and names from debug files and the kernel. An emitted event's stack `s` is now `result[s]`, for each
// `s` below the count of stacks before the call. The caller frees the result.
NEVER_NULL uint32_t *sampler_name_stacks(struct sampler *sampler);

void sampler_free(struct sampler *sampler); // accepts NULL

// Removes the uprobes of recorders that were killed, and says how many there were.
unsigned sampler_remove_stale_probes(void);
