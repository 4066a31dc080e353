// Writes a perf.data that perf itself reads. The program ends where it cannot be written.
#pragma once

#include "base/buffer.h"

#include <linux/perf_event.h>
#include <stdio.h>

// Start from {stream}. Each event's id is its place in the file's list, from 1.
struct perf_file {
    FILE *stream;
    struct perf_event_attr attrs[8];
    size_t attr_count;
};

struct sample_origin {
    uint64_t id, ip;
    uint32_t pid, tid;
    uint64_t time_ns, core, period;
};

// Events come before any record. Their samples have what `struct sample_origin` holds, then `more_fields`.
void perf_file_add_event(struct perf_file *file, uint32_t type, uint64_t config, uint64_t more_fields);

void perf_file_add_sample(struct perf_file *file, struct sample_origin origin, const struct buffer *more);
void perf_file_name_thread(struct perf_file *file, uint32_t pid, uint32_t tid, const char *name);
void perf_file_map(struct perf_file *file, uint32_t pid, uint64_t start, const char *path); // all of it
void perf_file_end_round(struct perf_file *file);

// `tracing_data` may be empty.
void perf_file_finish(struct perf_file *file, unsigned cores, const struct buffer *tracing_data);
