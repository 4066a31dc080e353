// Tries each thing that a recording needs. A trial gives NULL, or what stands in the way and its remedy.
#include "collector/doctor.h"

#include "base/file.h"
#include "collector/access.h"
#include "collector/ftrace/tracer.h"
#include "collector/samples/attributes.h"
#include "formats/topology.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <tracefs.h>
#include <unistd.h>

enum {
    TRIAL_BUFFER_BYTES = 64 << 10
};

static struct cell kernel_setting(const char *name)
{
    AUTO_FREE char *text = file_text("/proc/sys/kernel/%s", name);
    return cell_int_if(text != NULL, text ? strtoll(text, NULL, 10) : 0);
}

static struct ccviz_error *try_ftrace(void)
{
    TRY(access_check_namespaces());
    TRY(access_check_ftrace());
    AUTO(tracer_close) struct tracer tracer = {0};
    AUTO(facts_free) struct trace_facts facts = {0};
    return tracer_open(&tracer, &(struct record_options){0}, TRIAL_BUFFER_BYTES, &facts);
}

static struct ccviz_error *try_perf(void)
{
    TRY(access_check_namespaces());
    return access_check_switch_records();
}

static struct ccviz_error *try_own_switches(void)
{
    AUTO_ERROR struct ccviz_error *no_ftrace = access_check_ftrace();
    AUTO_ERROR struct ccviz_error *no_perf = try_perf();
    return no_perf && !no_ftrace ? try_ftrace() : STEAL(no_perf);
}

// With the very attributes of a recording: of its samples, or with `in_kernel` of all its stacks.
static bool can_sample(pid_t pid, bool in_kernel)
{
    struct stream streams[STREAM_KINDS];
    if (!attributes_choose(&(struct sampler_options){.why = in_kernel}, streams))
        return false;
    for (struct stream *stream = streams; stream < streams + STREAM_KINDS; stream++) {
        stream->attributes.exclude_kernel &= !in_kernel;
        AUTO_CLOSE int event = stream->wanted ? perf_open(stream->attributes, pid, sched_getcpu(), 0) : -1;
        if (stream->wanted && event < 0)
            return false;
    }
    return true;
}

// `most_paranoid` is the highest kernel.perf_event_paranoid at which an ordinary user may do this. Debian's
// level 3 takes no less than CAP_SYS_ADMIN.
static struct ccviz_error *try_sampling(pid_t pid, int most_paranoid)
{
    if (can_sample(pid, most_paranoid < 2))
        return access_check_namespaces();
    int cause = errno;
    int64_t paranoid = kernel_setting("perf_event_paranoid").integer;
    if (cause == EACCES && paranoid > most_paranoid && most_paranoid < 2)
        return error_new("%s, or `sudo sysctl kernel.perf_event_paranoid=%d`",
                         geteuid()      ? "use sudo"
                         : paranoid > 2 ? "give the container --cap-add SYS_ADMIN"
                                        : "give the container --cap-add PERFMON",
                         most_paranoid);
    TRY(try_perf());
    return error_new("samples cannot be taken (%s); a lockdown or a security policy must allow them",
                     strerror(cause));
}

static struct ccviz_error *try_own_samples(void)
{
    return try_sampling(0, 2);
}

static struct ccviz_error *try_kernel_samples(void)
{
    return try_sampling(0, 1);
}

static struct ccviz_error *try_all_samples(void)
{
    return try_sampling(-1, 0);
}

static struct ccviz_error *try_call_counts(void)
{
    TRY(access_check_ftrace());
    if (!tracefs_file_exists(NULL, "uprobe_events"))
        return error_new("this kernel has no uprobes; use one built with CONFIG_UPROBE_EVENTS");
    return try_perf();
}

// The list starts with per-core variables, whose addresses may truly be 0; so it looks for a function.
static struct ccviz_error *try_kernel_names(void)
{
    FILE *symbols = fopen("/proc/kallsyms", "re");
    if (!symbols)
        return error_new("/proc/kallsyms cannot be read (%s); use a kernel built with CONFIG_KALLSYMS",
                         strerror(errno));
    char line[1024] = "";
    while (fgets(line, sizeof line, symbols) && !strcasestr(line, " t "))
        continue;
    fclose(symbols);
    if (strtoull(line, NULL, 16))
        return NULL;
    int64_t restriction = kernel_setting("kptr_restrict").integer;
    if (restriction > 1)
        return error_new(
            "the kernel hides its addresses: show them to root with `sudo sysctl kernel.kptr_restrict=1`");
    if (geteuid() == 0)
        return error_new("the kernel hides its addresses; a container needs --cap-add SYSLOG for them");
    return error_new("use sudo, or `sudo sysctl kernel.perf_event_paranoid=1%s`",
                     restriction ? " kernel.kptr_restrict=0" : "");
}

static struct ccviz_error *try_topology(void)
{
    AUTO(topology_free) struct topology topology = {0};
    AUTO(strings_free) struct strings strings = {0};
    AUTO_ERROR struct ccviz_error *error = topology_of_machine(&topology, &strings);
    return error ? error_new("%s; mount /sys, or give the views --topology FILE", error->message) : NULL;
}

static struct ccviz_error *try_migration_counts(void)
{
    AUTO_FREE char *counts = file_text("/proc/self/sched");
    if (counts && strstr(counts, "se.nr_migrations"))
        return NULL;
    return error_new("/proc does not count migrations; use a kernel built with CONFIG_SCHED_DEBUG");
}

static const struct {
    const char *name, *description;
    struct ccviz_error *(*try)(void);
} features[] = {
    {"own_switches", "switches of your own programs", try_own_switches}, // the least that a recording needs
    {"all_switches", "switches, wake-ups and migrations of all threads", try_ftrace},
    {"own_samples", "CPU samples and marks of your own programs", try_own_samples},
    {"kernel_samples", "samples in the kernel, --waits and --why", try_kernel_samples},
    {"kernel_names", "names of the kernel's functions", try_kernel_names},
    {"all_samples", "samples of the whole machine or a cgroup", try_all_samples},
    {"call_counts", "call counts, with --count", try_call_counts},
    {"topology", "distances between cores", try_topology},
    {"top_migrations", "migrations in `ccviz top`", try_migration_counts},
};

static const struct column feature_columns[] = {
    {"name", "Name", COLUMN_TEXT, "for programs", COLUMN_DETAIL},
    {"description", "Feature", COLUMN_TEXT, "what ccviz can record or show"},
    {"available", "Available", COLUMN_BOOL, "to this user, on this machine"},
    {"note", "Note", COLUMN_ID, "the number of its remedy below the table"},
    {"remedy", "Remedy", COLUMN_TEXT, "what stands in the way, and how to get past it", COLUMN_DETAIL},
};

// Many features share a remedy, so the eye gets each once, as a numbered note.
static void add_features(struct result *result)
{
    struct table *table =
        result_add_table(result, table_new("features", NULL, feature_columns, COUNT_OF(feature_columns)));
    AUTO(strings_free) struct strings remedies = {0};
    struct buffer notes = {0};
    for (string_id i = 0, last_note = 0; i < COUNT_OF(features); i++) {
        AUTO_ERROR struct ccviz_error *obstacle = features[i].try();
        const char *remedy = obstacle ? obstacle->message : NULL;
        string_id note = strings_intern(&remedies, remedy);
        table_add(table, cell_text(features[i].name), cell_text(features[i].description), cell_int(!obstacle),
                  cell_int_if(obstacle, note), cell_text(remedy));
        if (note > last_note)
            buffer_printf(&notes, "%s%u. %s", last_note ? "\n" : "", note, remedy);
        last_note = MAX(last_note, note);
        if (i == 0)
            result_set(result, "can_record", "Can record", COLUMN_BOOL, cell_int(!obstacle));
    }
    if (!notes.size)
        buffer_text(&notes, "Everything is available. Next: ccviz record -- CMD");
    result->closing = buffer_steal(&notes);
}

static void remove_leftovers(struct result *result)
{
    struct leftovers removed = access_remove_leftovers();
    result_set(result, "removed_instances", removed.instances ? "Stale instances removed" : NULL,
               COLUMN_COUNT, cell_int(removed.instances));
    result_set(result, "removed_probes", removed.probes ? "Stale probes removed" : NULL, COLUMN_COUNT,
               cell_int(removed.probes));
}

struct result *doctor_examine(void)
{
    struct result *result = result_new();
    struct utsname system = {0};
    uname(&system);
    result_set(result, "kernel", "Kernel", COLUMN_TEXT, cell_text(system.release));
    result_set(result, "uid", "User id", COLUMN_ID, cell_int(geteuid()));
    result_set(result, "perf_event_paranoid", "perf_event_paranoid", COLUMN_ID,
               kernel_setting("perf_event_paranoid"));
    remove_leftovers(result);
    add_features(result);
    return result;
}
