// From the user's words and globs to the tracepoints that this kernel has.
#include "collector/ftrace/event_groups.h"

#include "base/intern.h"
#include "base/text.h"

#include <fnmatch.h>

enum {
    MOST_SUGGESTIONS = 3
};

static const char *const scheduler_events[] = {
    "sched:sched_switch",       "sched:sched_migrate_task", "sched:sched_waking", "sched:sched_wakeup_new",
    "sched:sched_process_exec", "sched:sched_process_exit", "task:task_newtask",  "task:task_rename",
};

static const struct word {
    const char *name, *globs;
} words[] = {
    // On x86 the timer and calls between cores have no handler events. Tracing irq_work would feed on itself.
    {"irq",
     "@(irq:irq_handler|irq:softirq|irq_vectors:@(local_timer|reschedule|call_function*))_@(entry|exit)"},
    {"disk", "block:block_rq_@(issue|complete)"},
    {"syscalls", "raw_syscalls:sys_@(enter|exit)"},
    {"faults", "exceptions:page_fault_user"},
    {"power", "power:cpu_@(frequency|idle)"},
    {"net", "@(net:net_dev_xmit|net:netif_receive_skb|tcp:tcp_retransmit_skb)"},
};

static const struct word *word_named(const char *name)
{
    for (const struct word *word = words; word < words + COUNT_OF(words); word++)
        if (strcmp(word->name, name) == 0)
            return word;
    return NULL;
}

static bool matches(const char *pattern, const char *full_name)
{
    const struct word *word = word_named(pattern);
    if (word || strchr(pattern, ':'))
        return fnmatch(word ? word->globs : pattern, full_name, FNM_EXTMATCH) == 0;
    const char *colon = strchr(full_name, ':');
    AUTO_FREE char *system = string_copy_part(full_name, colon - full_name);
    return fnmatch(pattern, system, 0) == 0 || fnmatch(pattern, colon + 1, 0) == 0;
}

struct choice {
    struct strings available; // as SYSTEM:EVENT, from id 1
    struct map taken;         // by those ids
};

static void choice_free(struct choice *choice)
{
    strings_free(&choice->available);
    map_free(&choice->taken);
}

static void take(struct choice *choice, const char *full_name, struct event_group *group)
{
    const char *colon = strchr(full_name, ':');
    map_put(&choice->taken, strings_intern(&choice->available, full_name), true);
    array_push(&group->events, {string_copy_part(full_name, colon - full_name), string_copy(colon + 1)});
}

// By the event's name alone, so that one in the wrong system is found too.
static const char *nearest_name(const struct choice *choice, const char *pattern, const char *passed_over)
{
    const char *colon = strchr(pattern, ':'), *nearest = NULL;
    struct suggestion suggestion = {.word = colon && colon[1] != '*' ? colon + 1 : pattern};
    for (const struct word *word = words; !colon && !*passed_over && word < words + COUNT_OF(words); word++)
        suggestion_offer(&suggestion, word->name);
    nearest = suggestion.best;
    array_each (name, &choice->available.texts) {
        const char *before = suggestion.best;
        if (!strstr(passed_over, *name))
            suggestion_offer(&suggestion, strchr(*name, ':') + 1);
        if (suggestion.best != before)
            nearest = *name;
    }
    return nearest;
}

static char *nearest_system(const struct choice *choice, const char *pattern)
{
    AUTO(strings_free) struct strings systems = {0};
    AUTO_FREE char *wanted = string_copy_part(pattern, strcspn(pattern, ":"));
    struct suggestion suggestion = {.word = wanted};
    array_each (name, &choice->available.texts)
        suggestion_offer(&suggestion,
                         strings_text(&systems, strings_intern_part(&systems, *name, strcspn(*name, ":"))));
    return suggestion.best ? string_format("'%s:*'", suggestion.best) : NULL;
}

static struct ccviz_error *explain_unknown(const struct choice *choice, const char *pattern)
{
    const struct word *word = word_named(pattern);
    if (word)
        return error_usage("-e %s stands for %s, which this kernel lacks; leave it out", pattern,
                           word->globs);
    AUTO_BUFFER struct buffer nearest = {0};
    const char *name;
    for (int i = 0; i < MOST_SUGGESTIONS && (name = nearest_name(choice, pattern, buffer_string(&nearest)));
         i++)
        buffer_printf(&nearest, "%s%s", i ? ", " : "", name);
    AUTO_FREE char *system = nearest.size ? NULL : nearest_system(choice, pattern);
    if (nearest.size || system)
        return error_usage("this kernel has no event '%s'; the nearest: %s", pattern,
                           system ?: nearest.bytes);
    return error_usage("this kernel has no event '%s'; -e takes " EVENT_WORDS
                       ", or a SYSTEM:EVENT from /sys/kernel/tracing/available_events",
                       pattern);
}

static struct ccviz_error *add_group(struct choice *choice, struct event_request request,
                                     event_group_array *groups)
{
    struct event_group group = {request};
    bool is_known = false;
    for (string_id id = 1; id <= choice->available.texts.count; id++) {
        const char *name = strings_text(&choice->available, id);
        if (!matches(request.pattern, name))
            continue;
        is_known = true;
        if (map_get(&choice->taken, id) == MAP_ABSENT)
            take(choice, name, &group);
    }
    if (group.events.count)
        array_push(groups, group);
    else if (!is_known && !request.is_implied)
        return explain_unknown(choice, request.pattern);
    else if (request.filter)
        return error_usage("%s is recorded already, for the scheduler's views or by an earlier -e, so it "
                           "cannot take the filter '%s'; `ccviz events --where` filters afterwards",
                           request.pattern, request.filter);
    return NULL;
}

struct ccviz_error *event_groups_choose(const struct event_request *requests, size_t count,
                                        const char *available, event_group_array *groups)
{
    AUTO(choice_free) struct choice choice = {0};
    AUTO_FREE char *lines = string_copy(available);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (strchr(line, ':'))
            strings_intern(&choice.available, line);
    struct event_group *scheduler = array_extend(groups, 1);
    for (size_t i = 0; i < COUNT_OF(scheduler_events); i++)
        take(&choice, scheduler_events[i], scheduler);
    for (size_t i = 0; i < count; i++)
        TRY(add_group(&choice, requests[i], groups));
    return NULL;
}

void event_groups_free(event_group_array *groups)
{
    array_each (group, groups) {
        array_each (name, &group->events) {
            free(name->system);
            free(name->event);
        }
        array_free(&group->events);
    }
    array_free(groups);
}
