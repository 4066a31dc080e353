// What a report holds for its engine: traces, as their facts and events, and finished results.
#pragma once

#include "analyzer/model/selection.h"
#include "events/log/log.h"
#include "viewer/report/pack/codec.h"

typedef ARRAY(struct event) event_list;
typedef ARRAY(struct interval) window_list; // from time zero, in order and apart

// To read, each takes what is all zeros. To write, each leaves it as it was. The facts come first.
void code_facts(struct codec *codec, struct trace_facts *facts); // but not their log
void code_events(struct codec *codec, event_list *events);
void code_selection(struct codec *codec, struct selection *selection, size_t thread_count);

// How much of each type of kernel event to pack.
enum log_share {
    LOG_NONE,
    LOG_WINDOWS,
    LOG_ALL,
};

void pack_log(struct codec *codec, const struct event_log *log, const enum log_share *shares,
              const window_list *windows);
NEVER_NULL struct event_log *unpack_log(struct codec *codec);

// A table with more rows keeps the first, and the result says so.
void pack_result(struct codec *codec, const struct result *result, size_t most_rows);
NEVER_NULL struct result *unpack_result(struct codec *codec);
