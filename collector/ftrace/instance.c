// A private ftrace instance. Nothing outside it is changed.
#include "collector/ftrace/instance.h"

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "collector/kernel_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#define NAME_PREFIX "ccviz-"

enum {
    RETRY_US = 10000,
    PATIENCE_TRIES = 1000,
};

// A new instance copies the options of the top one, which may be anything.
static const struct {
    const char *file, *value;
} options[] = {
    {"options/overwrite", "1"},  // only then do pages mark their losses
    {"options/record-cmd", "0"}, // it costs a second probe at each switch, and the events hold the names
    {"options/record-tgid", "0"},    {"options/stacktrace", "0"},
    {"options/userstacktrace", "0"}, {"options/disable_on_free", "1"},
};

char *instances_folder(void)
{
    const char *top = tracefs_tracing_dir();
    return top ? string_format("%s/instances", top) : NULL;
}

// The kernel removes no instance that has a file open. This lock covers the moment before its first is.
static int lock_instances(void)
{
    AUTO_FREE char *path = instances_folder();
    int folder = path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    for (int tries = 0; folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) < 0 && tries < PATIENCE_TRIES;
         tries++)
        usleep(RETRY_US); // not for ever, as its holder may have been stopped
    return folder;
}

unsigned instances_remove_stale(void)
{
    AUTO_CLOSE int folder = lock_instances();
    struct dirent **entries = NULL;
    int count = folder < 0 ? 0 : scandirat(folder, ".", &entries, NULL, NULL);
    unsigned removed = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        removed += starts_with(name, NAME_PREFIX) && unlinkat(folder, name, AT_REMOVEDIR) == 0;
        free(entries[i]);
    }
    free(entries);
    return removed;
}

static int open_file(const struct instance *instance, const char *file, int flags)
{
    AUTO_FREE char *path = tracefs_instance_get_file(instance->tracefs, file);
    return path ? open(path, flags | O_CLOEXEC) : -1;
}

static bool set(const struct instance *instance, const char *file, const char *value)
{
    AUTO_CLOSE int descriptor = open_file(instance, file, O_WRONLY);
    return descriptor >= 0 && write_fully(descriptor, value, strlen(value));
}

static struct ccviz_error *create(struct instance *instance)
{
    AUTO_CLOSE int lock = lock_instances();
    // The time tells apart recorders that have one pid in different namespaces.
    AUTO_FREE char *name = string_format(NAME_PREFIX "%d-%" PRIx64, getpid(), monotonic_ns());
    *instance = (struct instance){tracefs_instance_create(name), -1, -1};
    if (!instance->tracefs)
        return error_errno("cannot make an ftrace instance");
    instance->lifeline = open_file(instance, "free_buffer", O_WRONLY);
    instance->on_switch = open_file(instance, "tracing_on", O_WRONLY);
    if (instance->lifeline < 0 || instance->on_switch < 0)
        return error_errno("cannot use ftrace, as when the kernel is locked down");
    instance_enable(instance, false);
    return NULL;
}

static char *read_header(const struct instance *instance, const char *file)
{
    return tracefs_instance_file_read(instance->tracefs, file, NULL)
               ?: tracefs_instance_file_read(NULL, file, NULL);
}

struct ccviz_error *instance_open(struct instance *instance, size_t buffer_bytes)
{
    TRY(create(instance));
    for (size_t i = 0; i < COUNT_OF(options); i++)
        set(instance, options[i].file, options[i].value); // a kernel that lacks one does not do that
    if (!set(instance, "trace_clock", "mono"))
        return error_errno("cannot put ftrace on the monotonic clock");
    instance->buffer_bytes = buffer_bytes;
    AUTO_FREE char *size_kb = string_format("%zu", buffer_bytes >> 10);
    if (!set(instance, "buffer_size_kb", size_kb))
        return error_usage("the kernel cannot spare %s for each core's buffer (%s); lower --buffer-size",
                           format_size(buffer_bytes).text, strerror(errno));
    return NULL;
}

struct ccviz_error *instance_describe_pages(const struct instance *instance,
                                            struct dat_description *description)
{
    long long page_kb;
    bool has_own_size =
        tracefs_file_exists(instance->tracefs, "buffer_subbuf_size_kb") &&
        !tracefs_instance_file_read_number(instance->tracefs, "buffer_subbuf_size_kb", &page_kb);
    description->page_size = has_own_size ? page_kb << 10 : getpagesize();
    description->header_page = read_header(instance, "events/header_page");
    description->header_event = read_header(instance, "events/header_event");
    if (!description->header_page || !description->header_event)
        return error_errno("cannot read the layout of ftrace's pages");
    return NULL;
}

static char *event_file(const struct tracepoint_name *name, const char *file)
{
    return string_format("events/%s/%s/%s", name->system, name->event, file);
}

// The kernel leaves its reason in the file, after the filter and a caret.
static struct ccviz_error *explain_filter(const struct instance *instance, const struct event_group *group)
{
    const struct tracepoint_name *name = group->events.items;
    AUTO_FREE char *file = event_file(name, "filter");
    AUTO_FREE char *answer = tracefs_instance_file_read(instance->tracefs, file, NULL);
    const char *label = answer ? strstr(answer, "parse_error: ") : NULL;
    const char *reason = label ? label + strlen("parse_error: ") : "not understood";
    return error_usage("the kernel refuses the filter '%s' for %s:%s (%.*s); its fields are in "
                       "%s/events/%s/%s/format",
                       group->request.filter, name->system, name->event, (int)strcspn(reason, "\n"), reason,
                       tracefs_tracing_dir(), name->system, name->event);
}

struct ccviz_error *instance_filter(const struct instance *instance, const struct event_group *group,
                                    size_t *unfiltered)
{
    *unfiltered = 0;
    array_each (name, &group->events) {
        AUTO_FREE char *file = event_file(name, "filter");
        *unfiltered += !set(instance, file, group->request.filter);
    }
    return *unfiltered == group->events.count ? explain_filter(instance, group) : NULL;
}

struct ccviz_error *instance_add_events(const struct instance *instance, const struct event_group *group,
                                        struct dat_description *description)
{
    array_each (name, &group->events) {
        AUTO_FREE char *format =
            tracefs_event_file_read(instance->tracefs, name->system, name->event, "format", NULL);
        AUTO_FREE char *enable = event_file(name, "enable");
        if (!format || !set(instance, enable, "1"))
            return error_errno("cannot enable ftrace's event %s", name->event);
        dat_description_add_format(description, name->system, format);
    }
    return NULL;
}

void instance_close(struct instance *instance)
{
    if (!instance->tracefs)
        return;
    close_descriptor(&instance->on_switch);
    close_descriptor(&instance->lifeline);
    // A child that another thread has just forked holds its files until it execs.
    for (int tries = 0;
         tracefs_instance_destroy(instance->tracefs) < 0 && errno == EBUSY && tries < PATIENCE_TRIES; tries++)
        usleep(RETRY_US);
    tracefs_instance_free(instance->tracefs);
    *instance = (struct instance){0};
}

void instance_enable(const struct instance *instance, bool enabled)
{
    (void)!write(instance->on_switch, enabled ? "1" : "0", 1);
}

int instance_open_pages(const struct instance *instance, unsigned core)
{
    AUTO_FREE char *file = string_format("per_cpu/cpu%u/trace_pipe_raw", core);
    return open_file(instance, file, O_RDONLY | O_NONBLOCK);
}

struct event_totals instance_totals(const struct instance *instance, const struct core_set *cores)
{
    struct event_totals totals = {0};
    core_set_each (core, cores) {
        AUTO_FREE char *file = string_format("per_cpu/cpu%u/stats", core);
        AUTO_FREE char *stats = tracefs_instance_file_read(instance->tracefs, file, NULL);
        totals.recorded += labelled_number(stats, "entries:") + labelled_number(stats, "read events:");
        totals.lost += labelled_number(stats, "overrun:") + labelled_number(stats, "commit overrun:") +
                       labelled_number(stats, "dropped events:");
    }
    return totals;
}
