// Counting calls with uprobes. They are made in tracefs, although perf can make ones that vanish with their
// descriptor: those cannot be inherited, and make the target's forks fail.
#include "collector/samples/call_counts.h"

#include "base/text.h"
#include "base/units.h"
#include "collector/perf_ring.h"
#include "symbols/entry_points.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <tracefs.h>
#include <unistd.h>

#define PROBE_LIST "uprobe_events"
#define GROUP_PREFIX "ccviz_"

enum {
    MOST_PROBES = 256 // the kernel takes some tens of milliseconds to remove each
};

static bool PRINTF_LIKE(1, 2) edit_probes(const char *format, ...)
{
    AUTO_FREE char *line = FORMATTED(format);
    return tracefs_instance_file_append(NULL, PROBE_LIST, line) > 0;
}

static struct ccviz_error *add_counter(struct call_counters *counters, const struct entry_point *entry,
                                       const struct sampler_target *target)
{
    AUTO_FREE char *probe = string_format("call%zu", counters->counters.count);
    // Through the descriptor, because the list's syntax has no room for a path with a space.
    if (!edit_probes("p:%s/%s /proc/self/fd/%d:0x%" PRIx64, counters->group, probe, entry->descriptor,
                     entry->file_offset))
        return error_errno("cannot put a probe on %s", entry->function);
    AUTO_FREE char *id = tracefs_event_file_read(NULL, counters->group, probe, "id", NULL);
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_TRACEPOINT,
        .config = strtoull(id ?: "0", NULL, 10),
        .inherit = true,
        .disabled = true,
        .enable_on_exec = !target->paused,
    };
    // On one core, perf may swap a parent's counters with its child's. The child's exit then takes the probe
    // out
    // of the parent, unless a counter on a whole core, which need not count, keeps it in every process.
    struct perf_event_attr anchoring = {
        .type = attributes.type, .config = attributes.config, .disabled = true};
    int anchor = perf_open(anchoring, -1, sched_getcpu(), 0);
    array_push(&counters->counters,
               {string_copy(entry->function), string_copy(entry->module),
                anchor < 0 ? -1 : perf_open(attributes, target->pids[0], -1, 0), anchor});
    return array_last(&counters->counters)->event < 0
               ? error_errno("cannot count calls of %s", entry->function)
               : NULL;
}

struct ccviz_error *call_counters_start(struct call_counters *counters, const struct sampler_options *options,
                                        const struct sampler_target *target)
{
    if (!target->program)
        return error_usage(
            "--count works only on a program that ccviz starts: ccviz record --count NAME -- CMD");
    AUTO(entry_points_free) struct entry_points entries = {0};
    for (size_t i = 0; i < options->counted_count; i++)
        TRY(error_within(entry_points_add(&entries, target->program, options->counted[i]), "--count %s",
                         options->counted[i]));
    if (entries.points.count > MOST_PROBES)
        return error_new("--count matches %zu functions, and at most %d can be counted; narrow it",
                         entries.points.count, MOST_PROBES);
    if (!tracefs_file_exists(NULL, PROBE_LIST))
        return error_new("--count needs root, and a kernel with uprobes (CONFIG_UPROBE_EVENTS)");
    // The time tells apart recorders that have one pid in different namespaces.
    counters->group = string_format(GROUP_PREFIX "%d_%" PRIx64, getpid(), monotonic_ns());
    array_each (entry, &entries.points)
        TRY(add_counter(counters, entry, target));
    return NULL;
}

void call_counters_enable(const struct call_counters *counters, bool enabled)
{
    array_each (counter, &counters->counters)
        ioctl(counter->event, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

// A function's overloads, and the copies that the compiler made of it, add up.
static struct call_count *count_of(struct trace_facts *facts, const struct call_counter *counter)
{
    struct call_count wanted = {strings_intern(&facts->strings, counter->function),
                                strings_intern(&facts->strings, counter->module)};
    array_each (count, &facts->call_counts)
        if (count->function == wanted.function && count->module == wanted.module)
            return count;
    array_push(&facts->call_counts, wanted);
    return array_last(&facts->call_counts);
}

void call_counters_report(const struct call_counters *counters, struct trace_facts *facts)
{
    array_each (counter, &counters->counters) {
        uint64_t calls;
        if (read(counter->event, &calls, sizeof calls) == sizeof calls)
            count_of(facts, counter)->calls += calls;
        else
            facts_warn(facts, "the calls of %s could not be counted: %s", counter->function, strerror(errno));
    }
}

void call_counters_free(struct call_counters *counters)
{
    array_each (counter, &counters->counters) {
        close_descriptor(&counter->event);
        close_descriptor(&counter->anchor);
        edit_probes("-:%s/call%td", counters->group, counter - counters->counters.items);
        free(counter->function);
        free(counter->module);
    }
    array_free(&counters->counters);
    free(STEAL(counters->group));
}

// The kernel refuses to remove a probe that is in use, so a recorder in another pid namespace keeps its own.
unsigned sampler_remove_stale_probes(void)
{
    AUTO_FREE char *list = tracefs_instance_file_read(NULL, PROBE_LIST, NULL);
    unsigned removed = 0;
    for (char *rest = list, *line; (line = strsep(&rest, "\n"));) {
        if (!starts_with(line, "p:" GROUP_PREFIX))
            continue;
        const char *probe = strsep(&line, " ") + strlen("p:");
        pid_t owner = strtol(probe + strlen(GROUP_PREFIX), NULL, 10);
        bool is_in_the_making = owner > 0 && owner != getpid() && kill(owner, 0) == 0;
        removed += !is_in_the_making && edit_probes("-:%s", probe);
    }
    return removed;
}
