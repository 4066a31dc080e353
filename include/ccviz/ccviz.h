// libccviz: reads any trace that ccviz reads, and gives the figures that its commands print.
//
//     cc program.c $(pkg-config --cflags --libs ccviz)
//
// A call that can fail returns NULL or an error (see error.h); after an error its last argument is NULL.
// Every _free and _close accepts NULL. The library never prints or exits, and ignores the locale.
// Use each object from one thread at a time; different objects are independent.
#ifndef CCVIZ_H
#define CCVIZ_H

#include <ccviz/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ccviz_trace;
struct ccviz_selection;
struct ccviz_options;
struct ccviz_result;
struct ccviz_table;

// As "0.1.0".
const char *ccviz_version(void);

// Traces

// Reads the whole file, of whatever format; "-" is standard input.
struct ccviz_error *ccviz_trace_open(const char *path, struct ccviz_trace **trace);
void ccviz_trace_close(struct ccviz_trace *trace);

// Selections
//
// A selection belongs to no trace, and copies its strings. The query that uses it reports what is wrong.

// The whole trace, until it is narrowed.
struct ccviz_selection *ccviz_selection_new(void);
void ccviz_selection_free(struct ccviz_selection *selection);

// [start_ns, end_ns), from the trace's first event; INT64_MAX is its end. This and the next replace each
// other.
void ccviz_selection_set_range(struct ccviz_selection *selection, int64_t start_ns, int64_t end_ns);

// As --zoom: "2.0-3.5s", "mark:NAME". NULL is all of the time.
void ccviz_selection_set_zoom(struct ccviz_selection *selection, const char *zoom);

// As --process and --thread: an id, or a glob of names.
void ccviz_selection_add_process(struct ccviz_selection *selection, const char *pid_or_glob);
void ccviz_selection_add_thread(struct ccviz_selection *selection, const char *tid_or_glob);

// As --core: "0-3,8". NULL is every core.
void ccviz_selection_set_cores(struct ccviz_selection *selection, const char *cores);

// As --all: every thread, not just the recorded program's.
void ccviz_selection_set_all(struct ccviz_selection *selection, bool all);

// Options
//
// A view's own flags. They copy their strings, and the query that uses them reports what is wrong.

struct ccviz_options *ccviz_options_new(void);
void ccviz_options_free(struct ccviz_options *options);

// `name` is a flag without its dashes, such as "depth", or the command's word after the trace in small
// letters, such as "function". `value` is NULL for a flag that takes none.
void ccviz_options_add(struct ccviz_options *options, const char *name, const char *value);

// The later trace, for "compare". It must be open during the query.
void ccviz_options_set_after(struct ccviz_options *options, struct ccviz_trace *after);

// Queries
//
// A NULL selection is the whole trace. A result may outlive its trace and its selection.

// The views' names, from 0; NULL after the last.
const char *ccviz_view_name(size_t index);

// As `ccviz VIEW --format json`, for any view. `options` may be NULL.
struct ccviz_error *ccviz_query(struct ccviz_trace *trace, const char *view,
                                const struct ccviz_selection *selection, const struct ccviz_options *options,
                                struct ccviz_result **result);

// As `ccviz cores`: the table "threads", with each one's switches.
struct ccviz_error *ccviz_query_legend(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                       struct ccviz_result **result);

// As `ccviz threads`: the table "threads", with each one's states and waits.
struct ccviz_error *ccviz_query_threads(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                        struct ccviz_result **result);

// As `ccviz functions`: the table "functions", with each one's samples.
struct ccviz_error *ccviz_query_functions(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                          struct ccviz_result **result);

// Results
//
// Tables and const strings last until their result is freed. The caller passes a `char *` to free().

void ccviz_result_free(struct ccviz_result *result);

// False where events were lost or the file was cut short: counts are then lower bounds.
bool ccviz_result_is_complete(const struct ccviz_result *result);

// Sentences to show with the result, from 0; NULL after the last. They may quote bytes from the trace.
const char *ccviz_result_warning(const struct ccviz_result *result, size_t index);

// NULL where it has none of that key.
const struct ccviz_table *ccviz_result_table(const struct ccviz_result *result, const char *key);

// Its single figures, such as "range.start_ns" and "cores", as a table of one row.
const struct ccviz_table *ccviz_result_fields(const struct ccviz_result *result);

// As --format json prints it.
char *ccviz_result_json(const struct ccviz_result *result);

// Tables
//
// A column is named by its key in CSV. Later versions may add columns anywhere.

size_t ccviz_table_row_count(const struct ccviz_table *table);

// The keys, from 0; NULL after the last.
const char *ccviz_table_key(const struct ccviz_table *table, size_t index);

// These give false or NULL, and leave *value alone, where the trace does not tell the value, where there is
// no such row or column, or where the column is of another kind.

// Counts, ids, nanoseconds, and truth as 0 or 1.
bool ccviz_table_integer(const struct ccviz_table *table, size_t row, const char *key, int64_t *value);

// Percentages, and any other number.
bool ccviz_table_real(const struct ccviz_table *table, size_t row, const char *key, double *value);

// The trace's own bytes, which may be invalid UTF-8 or hold a terminal's escapes.
const char *ccviz_table_text(const struct ccviz_table *table, size_t row, const char *key);

// Any cell as the commands show it, in UTF-8 and safe for a terminal: "1,234", "25.83%", or "–" where the
// value is unknown. NULL where there is no such row or column.
char *ccviz_table_format(const struct ccviz_table *table, size_t row, const char *key);

#ifdef __cplusplus
}
#endif
#endif
