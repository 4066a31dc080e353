// The library's selections: a request that owns its words.
#include "api/objects.h"

#include <inttypes.h>

typedef ARRAY(char *) patterns;

struct ccviz_selection {
    char *zoom;
    char *cores;
    patterns processes, threads;
    bool all;
};

struct ccviz_selection *ccviz_selection_new(void)
{
    return allocate(1, sizeof(struct ccviz_selection));
}

static void patterns_free(patterns *list)
{
    array_each (pattern, list)
        free(*pattern);
    array_free(list);
}

void ccviz_selection_free(struct ccviz_selection *selection)
{
    if (!selection)
        return;
    free(selection->zoom);
    free(selection->cores);
    patterns_free(&selection->processes);
    patterns_free(&selection->threads);
    free(selection);
}

static void replace(char **text, const char *with)
{
    free(*text);
    *text = with ? string_copy(with) : NULL;
}

void ccviz_selection_set_range(struct ccviz_selection *selection, int64_t start_ns, int64_t end_ns)
{
    AUTO_FREE char *end = end_ns == INT64_MAX ? NULL : string_format("%" PRId64 "ns", MAX(end_ns, 0));
    AUTO_FREE char *zoom = string_format("%" PRId64 "ns-%s", MAX(start_ns, 0), end ?: "");
    replace(&selection->zoom, zoom);
}

void ccviz_selection_set_zoom(struct ccviz_selection *selection, const char *zoom)
{
    replace(&selection->zoom, zoom);
}

void ccviz_selection_add_process(struct ccviz_selection *selection, const char *pid_or_glob)
{
    array_push(&selection->processes, string_copy(pid_or_glob));
}

void ccviz_selection_add_thread(struct ccviz_selection *selection, const char *tid_or_glob)
{
    array_push(&selection->threads, string_copy(tid_or_glob));
}

void ccviz_selection_set_cores(struct ccviz_selection *selection, const char *cores)
{
    replace(&selection->cores, cores);
}

void ccviz_selection_set_all(struct ccviz_selection *selection, bool all)
{
    selection->all = all;
}

struct selection_request selection_as_request(const struct ccviz_selection *selection)
{
    if (!selection)
        return (struct selection_request){0};
    return (struct selection_request){
        .zoom = selection->zoom,
        .processes = {(const char *const *)selection->processes.items, selection->processes.count},
        .threads = {(const char *const *)selection->threads.items, selection->threads.count},
        .cores = selection->cores,
        .all = selection->all,
    };
}
