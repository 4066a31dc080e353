// Resolves what the user selected, and says what makes a result over it incomplete.
#include "analyzer/model/selection.h"

#include "base/text.h"
#include "base/units.h"

#include <fnmatch.h>

struct ccviz_error *selection_check(const struct selection_request *request)
{
    if (request->zoom)
        TRY(zoom_check(request->zoom));
    return request->cores ? error_within(core_set_parse(&(struct core_set){0}, request->cores), "--core")
                          : NULL;
}

static struct ccviz_error *choose_cores(const struct model *model, const char *list, struct core_set *cores)
{
    struct core_set asked = {0};
    TRY(error_within(core_set_parse(&asked, list), "--core"));
    core_set_each (core, &asked)
        if (core_set_has(&model->rows, core))
            core_set_add(cores, core);
    if (core_set_count(cores))
        return NULL;
    AUTO_FREE char *rows = core_set_format(&model->rows);
    if (!*rows)
        return error_new("%s does not say on which cores things ran; leave out --core", model->name);
    return error_new("--core %s: %s has only the cores %s", list, model->name, rows);
}

// A kind of thing that the user names by id or by glob.
struct matcher {
    const char *flag;
    int32_t (*id)(const struct model *model, uint32_t thread);
    const char *(*name)(const struct model *model, uint32_t thread);
};

static int32_t thread_tid(const struct model *model, uint32_t thread)
{
    return model->threads.items[thread].tid;
}

// Where the trace does not group threads, a thread stands for its own process.
static int32_t likely_pid(const struct model *model, uint32_t thread)
{
    return thread_pid(model, thread) < 0 ? thread_tid(model, thread) : thread_pid(model, thread);
}

static const char *likely_process_name(const struct model *model, uint32_t thread)
{
    return process_name(model, thread) ?: thread_name(model, thread);
}

static const struct matcher by_thread = {"thread", thread_tid, thread_name};
static const struct matcher by_process = {"process", likely_pid, likely_process_name};

static struct ccviz_error *no_match(const struct model *model, const struct matcher *matcher,
                                    const char *pattern)
{
    struct suggestion suggestion = {pattern};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        suggestion_offer(&suggestion, matcher->name(model, thread));
    if (suggestion.best)
        return error_new(
            "--%s '%s' matches nothing in %s; did you mean '%s'? A glob such as '%s*' matches several",
            matcher->flag, pattern, model->name, suggestion.best, pattern);
    return error_new("--%s '%s' matches nothing in %s; `ccviz cores --all` lists its threads", matcher->flag,
                     pattern, model->name);
}

// Sets `matched` for the threads that the pattern names. A glob keeps to the usual threads where it matches
// any.
static struct ccviz_error *match(const struct model *model, const struct matcher *matcher,
                                 const char *pattern, const bool *usual, bool *matched)
{
    int64_t id;
    AUTO_ERROR struct ccviz_error *no_number = parse_integer(pattern, 1, INT32_MAX, &id);
    enum {
        BY_ID,
        USUAL_BY_NAME,
        ANY_BY_NAME,
        WAYS
    };
    for (int way = no_number ? USUAL_BY_NAME : BY_ID; way < WAYS; way++) {
        bool any = false;
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
            const char *name = way == BY_ID || (way == USUAL_BY_NAME && !usual[thread])
                                   ? NULL
                                   : matcher->name(model, thread);
            if (way == BY_ID ? matcher->id(model, thread) == id
                             : name && (!strcmp(pattern, name) || !fnmatch(pattern, name, 0)))
                any = matched[thread] = true;
        }
        if (any)
            return NULL;
    }
    return no_match(model, matcher, pattern);
}

static struct ccviz_error *narrow(const struct model *model, const struct matcher *matcher,
                                  struct text_list patterns, struct selection *selection)
{
    if (!patterns.count)
        return NULL;
    AUTO_FREE bool *matched = allocate(model->threads.count, sizeof *matched);
    for (size_t i = 0; i < patterns.count; i++)
        TRY(match(model, matcher, patterns.items[i], selection->threads, matched));
    for (size_t thread = 0; thread < model->threads.count; thread++)
        selection->threads[thread] = matched[thread] && (!selection->by_thread || selection->threads[thread]);
    selection->by_thread = true;
    return NULL;
}

struct ccviz_error *selection_resolve(const struct model *model, const struct selection_request *request,
                                      struct selection *selection)
{
    struct interval range = {0, model->end_ns + 1};
    *selection = (struct selection){.by_core = request->cores, .all = request->all};
    if (request->zoom) {
        TRY(zoom_resolve(model, request->zoom, request->absolute, &range));
        selection->span = zoom_span(model, request->zoom);
    }
    selection->start_ns = range.start_ns;
    selection->end_ns = range.end_ns;
    if (request->cores)
        TRY(choose_cores(model, request->cores, &selection->cores));
    else
        selection->cores = model->rows;

    bool everyone = request->all || !model->facts.has_target;
    selection->threads = allocate(model->threads.count, sizeof *selection->threads);
    selection->threads[OCCUPANT_IDLE] = request->all;
    selection->threads[OCCUPANT_UNWATCHED] = everyone;
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selection->threads[thread] = everyone || model->threads.items[thread].is_target;
    TRY(narrow(model, &by_process, request->processes, selection));
    return narrow(model, &by_thread, request->threads, selection);
}

void selection_free(struct selection *selection)
{
    free(STEAL(selection->threads));
    array_free(&selection->path);
}

bool selection_path_has(const struct selection *selection, const struct sample *sample)
{
    const struct thread_interval *path = selection->path.items;
    size_t at = first_at_least(path, selection->path.count, end_ns, sample->time_ns + 1);
    return at < selection->path.count && path[at].start_ns <= sample->time_ns &&
           path[at].thread == sample->thread;
}

static const char *advice_on_gaps(const struct model *model, bool all_unmarked)
{
    if (all_unmarked && !model->facts.lost_events && !model->facts.partial)
        return "The trace marks no loss: it may be filtered, a core may have gone offline, or the kernel may "
               "not "
               "report some threads";
    return model->facts.recorded_throughout ? "Record with a larger --buffer-size"
                                            : "Record with a larger buffer";
}

static bool warn_of_gaps(const struct model *model, const struct selection *selection, struct result *result)
{
    struct core_set cores = {0};
    uint64_t gaps = 0, unmarked = 0, uncounted = 0, lost_events = 0;
    array_each (gap, &model->gaps) {
        if (gap->start_ns >= selection->end_ns)
            break;
        if (gap->end_ns >= selection->start_ns) {
            core_set_add(&cores, gap->core);
            gaps++;
            unmarked += gap->unmarked;
            uncounted += !gap->lost_events;
            lost_events += MIN(gap->lost_events, UINT32_MAX);
        }
    }
    if (!gaps)
        return false;
    AUTO_FREE char *list = core_set_format(&cores);
    AUTO_FREE char *where =
        *list ? string_format(" on core%s %s", plural(core_set_count(&cores)), list) : string_copy("");
    AUTO_FREE char *lost = lost_events ? string_format("%s%s event%s lost", uncounted ? "at least " : "",
                                                       format_count(lost_events).text, plural(lost_events))
                                       : string_copy("events are missing");
    result_warn(result, "%s gap%s%s (%s): counts are lower bounds and percentages are estimates. %s",
                format_count(gaps).text, plural(gaps), where, lost, advice_on_gaps(model, unmarked == gaps));
    return true;
}

static void tell_span(const struct model *model, const struct zoomed_span *span, struct result *result)
{
    const char *name = model_text(model, span->mark.name);
    result_set(result, "span.name", NULL, COLUMN_TEXT, cell_text(name));
    result_set(result, "span.number", NULL, COLUMN_COUNT, cell_int((int64_t)span->nth));
    result_set(result, "span.count", NULL, COLUMN_COUNT, cell_int((int64_t)span->count));
    if (span->by_default && span->count > 1)
        result_warn(result,
                    "this is the first of %s spans '%s'; mark:%s#slowest is the longest, and #2 the second",
                    format_count((int64_t)span->count).text, name, name);
}

struct result *selection_result(const struct model *model, const struct selection *selection)
{
    struct result *result = result_new();
    bool has_gaps = warn_of_gaps(model, selection, result);
    result_set(result, "range.start_ns", NULL, COLUMN_TIME, cell_int(selection->start_ns));
    result_set(result, "range.end_ns", NULL, COLUMN_TIME, cell_int(selection->end_ns));
    result_set(result, "cores", NULL, COLUMN_COUNT, cell_int(core_set_count(&selection->cores)));
    bool unread = model_lost_rows(model);
    if (unread)
        result_warn(result, "a part of the trace's index could not be read back, and is left out: counts are "
                            "lower bounds. Run it again with CCVIZ_CACHE=off");
    result_set(result, "complete", NULL, COLUMN_BOOL,
               cell_int(!has_gaps && !unread && !model->facts.partial));
    if (selection->span.nth)
        tell_span(model, &selection->span, result);
    array_each (warning, &model->facts.warnings)
        result_warn(result, "%s", *warning);
    return result;
}
