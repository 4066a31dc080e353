// Top Insights: what in a selection is likely to cost time, with the evidence and what to try.
#pragma once

#include "analyzer/model/selection.h"

// Adds the table "insights" to the result, the costliest first; it has no rows where all is well. Columns:
//   rule                     its stable name: "idle_cores"
//   title, evidence, advice  prose
//   start_ns, end_ns         when it was at its worst
//   cost_ns                  the thread time at stake, by which they are ranked
//   command                  the ccviz command that shows it
//   view                     that command's view: cores, threads, matrix, residency, functions, callers, why,
//   path or locks tids, pid, cores         what it selects, or null: "412,413", 410, "0-1" function for
//   callers: "malloc" all                      whether it takes in all threads, as --all does
// The fields "looked_at" and "not_seen" say what the rules could and could not check. Where there is no
// insight, so do "all_clear" and the closing. render/terminal/print_insights.h prints that table for the eye.
struct table *insights_add(struct result *result, const struct model *model,
                           const struct selection *selection);
