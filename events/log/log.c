// Opens a log on first use, and keeps what was worked out from it.
#include "events/log/log.h"

#include <fnmatch.h>

struct event_log *event_log_new(struct log_opener *opener)
{
    struct event_log *log = allocate(1, sizeof *log);
    log->opener = opener;
    log->opened = !opener;
    log->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return log;
}

static void empty_log(struct event_log *log)
{
    array_each (type, &log->types)
        event_type_free(*type);
    array_free(&log->types);
    array_each (name, &log->system_calls)
        free(*name);
    array_free(&log->system_calls);
    array_each (stream, &log->streams)
        array_free(&stream->blocks);
    array_free(&log->streams);
    if (log->source)
        log->source->free(log->source);
    log->source = NULL;
}

void event_log_free(struct event_log *log)
{
    if (!log)
        return;
    array_each (memo, &log->memos)
        memo->free(memo->value);
    array_free(&log->memos);
    empty_log(log);
    if (log->opener)
        log->opener->free(log->opener);
    ccviz_error_free(log->failure);
    free(log);
}

struct event_log *facts_log(const struct trace_facts *facts)
{
    static struct event_log none = {.opened = true, .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};
    struct event_log *log = facts->log ?: &none;
    if (log->opened)
        return log;
    pthread_mutex_lock(&log->lock);
    if (!log->opened) {
        log->zero_ns = facts->span.first_ns;
        log->failure = log->opener->open(log->opener, facts, log);
        if (log->failure)
            empty_log(log);
        log->opened = true;
    }
    pthread_mutex_unlock(&log->lock);
    return log;
}

uint64_t facts_event_count(const struct trace_facts *facts, const char *globs)
{
    uint64_t count = 0;
    AUTO_FREE char *copy = string_copy(globs);
    for (char *rest = copy; rest;) {
        const char *glob = strsep(&rest, ",");
        array_each (known, &facts->event_counts) {
            const char *name = strings_text(&facts->strings, known->name), *colon = strrchr(name, ':');
            if (fnmatch(glob, colon ? colon + 1 : name, 0) == 0) // perf puts the system first
                count += known->count;
        }
    }
    return count;
}

struct ccviz_error *event_log_check(const struct event_log *log)
{
    if (log->failure)
        return error_new("%s", log->failure->message);
    return log->opener && log->opener->check ? log->opener->check(log->opener) : NULL;
}

struct event_type *event_log_add_type(struct event_log *log, const char *name)
{
    struct event_type *type = allocate(1, sizeof *type);
    type->name = string_copy(name);
    type->index = log->types.count;
    array_push(&log->types, type);
    return type;
}

const struct event_type *event_log_type(const struct event_log *log, const char *name)
{
    array_each (type, &log->types)
        if (strcmp((*type)->name, name) == 0)
            return *type;
    return NULL;
}

void *event_log_memo(struct event_log *log, const void *key, void *(*make)(const void *context),
                     const void *context, void (*release)(void *value))
{
    pthread_mutex_lock(&log->lock);
    void *value = NULL;
    array_each (memo, &log->memos)
        if (memo->key == key)
            value = memo->value;
    if (!value) {
        value = make(context);
        array_push(&log->memos, {key, value, release});
    }
    pthread_mutex_unlock(&log->lock);
    return value;
}
