// What `ccviz record` is asked for.
#include "cli/commands/record_request.h"

#include "base/units.h"
#include "collector/cgroup.h"
#include "collector/kernel_files.h"

enum {
    MOST_EVENT_REQUESTS = 32 // each takes buffers and a thread
};

const struct flag record_flags[] = {
    {"output", "FILE", "where the trace goes (trace.dat)", 'o'},
    {"pid", "PID", "attach to a process, its threads and its children", 'p'},
    {"all", NULL, "the whole machine", 'a'},
    {"cgroup", "PATH", "a container, or any cgroup"},
    {"unit", "NAME", "a systemd service"},
    {"duration", "TIME", "stop after this long, as 10s"},
    {"last", "TIME", "keep only the newest stretch; SIGUSR2 writes it"},
    {"paused", NULL, "start paused; SIGUSR1 resumes and pauses"},
    {"max-size", "SIZE", "stop at this much data, before compression"},
    {"buffer-size", "SIZE", "the kernel's buffer for each core (up to 16M)"},
    {"user", "USER", "who runs CMD and owns the trace (sudo's caller)"},
    {"place", "RULES", "put threads on cores, as 'worker-*=2-5'"},
    {"recorder-cores", "LIST", "keep ccviz itself on these cores"},
    {"freq", "HZ", "samples a second on each core (up to 999)"},
    {"no-samples", NULL, "record the scheduler only"},
    {"stacks", "dwarf|fp", "unwind by tables, or by frame pointers"},
    {"stack-size", "SIZE", "how much stack each sample copies (32K)"},
    {"waits", NULL, "also take the stack where a thread blocks"},
    {"why", NULL, "all that `ccviz why` uses: stacks of waits and wakers, locks, interrupts, quota"},
    {"event", "EVENT", "also SYSTEM:EVENT, a glob, or " EVENT_WORDS, 'e'},
    {"filter", "FILTER", "keep only these of the -e before it, as 'irq == 24'", 'f'},
    {"count", "FUNCTION", "count its calls exactly; a glob, repeatable"},
    {0},
};

static struct ccviz_error *parse_target(struct recording_request *request, const struct arguments *arguments)
{
    const char *cgroup = flag_text(arguments, "cgroup"), *unit = flag_text(arguments, "unit");
    int given = !!arguments->program + flag_given(arguments, "pid") + flag_given(arguments, "all") +
                !!cgroup + !!unit;
    if (given != 1)
        return error_usage("record takes %s of `-- CMD`, -p PID, -a, --cgroup PATH and --unit NAME, as in "
                           "`ccviz record -- ./server`",
                           given ? "only one" : "one");
    int64_t pid = 0;
    TRY(flag_integer(arguments, "pid", 1, INT32_MAX, &pid));
    if (cgroup || unit)
        TRY(cgroup ? cgroup_find(cgroup, &request->cgroup) : cgroup_of_unit(unit, &request->cgroup));
    request->target = (struct record_target){pid, arguments->program, .cgroup = request->cgroup};
    return NULL;
}

static struct ccviz_error *size_within(const struct arguments *arguments, const char *name, int64_t least,
                                       int64_t most, int64_t *size_bytes)
{
    TRY(flag_size(arguments, name, size_bytes));
    if (flag_given(arguments, name) && (*size_bytes < least || *size_bytes > most))
        return error_usage("--%s must be at %s %lldK", name, *size_bytes < least ? "least" : "most",
                           (long long)(*size_bytes < least ? least : most) >> 10);
    return NULL;
}

static struct ccviz_error *time_from(const struct arguments *arguments, const char *name, int64_t least_ns,
                                     int64_t *time_ns)
{
    TRY(flag_duration(arguments, name, time_ns));
    if (flag_given(arguments, name) && *time_ns < least_ns)
        return error_usage("--%s must be at least %s", name, format_seconds(least_ns).text);
    return NULL;
}

static struct ccviz_error *parse_events(struct recording_request *request, const struct arguments *arguments)
{
    array_each (flag, &arguments->flags) {
        if (strcmp(flag->name, "event") == 0)
            array_push(&request->events, {flag->value});
        if (strcmp(flag->name, "filter") != 0)
            continue;
        if (!request->events.count || array_last(&request->events)->filter)
            return error_usage(
                "each -f follows the -e that it filters, as in -e irq:irq_handler_entry -f 'irq == 24'");
        array_last(&request->events)->filter = flag->value;
    }
    if (request->events.count > MOST_EVENT_REQUESTS)
        return error_usage("record takes up to %d of -e; name several events with a glob, as 'sched:*'",
                           MOST_EVENT_REQUESTS);
    if (flag_given(arguments, "why"))
        array_push(&request->events, {"irq", .is_implied = true});
    request->options.events = request->events.items;
    request->options.event_count = request->events.count;
    return NULL;
}

static struct ccviz_error *parse_limits(struct record_options *options, const struct arguments *arguments)
{
    TRY(time_from(arguments, "duration", NS_PER_MS, &options->duration_ns));
    TRY(time_from(arguments, "last", 100 * NS_PER_MS, &options->last_ns));
    TRY(size_within(arguments, "max-size", 64 << 10, INT64_MAX, &options->max_bytes));
    // Given more, the kernel would kill other programs to find the memory.
    struct core_set online = online_cores();
    int64_t most_bytes =
        machine_memory_bytes() / 2 / MAX(core_set_count(&online), 1) / (1 + (int)options->event_count);
    return size_within(arguments, "buffer-size", 4 << 10, most_bytes, &options->buffer_bytes);
}

static struct ccviz_error *parse_sampling(struct recording_request *request,
                                          const struct arguments *arguments)
{
    struct sampler_options *options = &request->options.sampler;
    int stacks = STACKS_DWARF;
    TRY(flag_integer(arguments, "freq", 1, MAX_SAMPLE_HZ, &options->frequency_hz));
    TRY(flag_choice(arguments, "stacks", "dwarf|fp", &stacks));
    TRY(size_within(arguments, "stack-size", 1 << 10, MAX_STACK_COPY_BYTES, &options->stack_copy_bytes));
    options->stacks = stacks;
    options->no_samples = flag_given(arguments, "no-samples");
    options->waits = flag_given(arguments, "waits");
    options->why = flag_given(arguments, "why");
    request->counted = flag_texts(arguments, "count");
    options->counted = request->counted.items;
    options->counted_count = request->counted.count;
    if (options->no_samples && options->frequency_hz)
        return error_usage("--freq and --no-samples contradict each other; leave out one");
    if (options->counted_count && request->options.last_ns)
        return error_usage("--count covers the whole run and --last only its end; leave out one");
    return NULL;
}

static struct ccviz_error *parse_cores(struct recording_request *request, const struct arguments *arguments)
{
    AUTO_ARRAY text_array rules = flag_texts(arguments, "place");
    if (rules.count && !request->target.pid && !request->target.program)
        return error_usage("--place needs a program to place: `-- CMD` or -p PID");
    array_each (rule, &rules)
        TRY(error_within(placement_parse(&request->placement, *rule), "--place"));
    const char *own = flag_text(arguments, "recorder-cores");
    return own ? error_within(core_set_parse(&request->recorder_cores, own), "--recorder-cores") : NULL;
}

struct ccviz_error *recording_request_parse(struct recording_request *request,
                                            const struct arguments *arguments)
{
    struct record_options *options = &request->options;
    options->path = flag_text(arguments, "output") ?: "trace.dat";
    options->paused = flag_given(arguments, "paused");
    TRY(parse_target(request, arguments));
    TRY(parse_events(request, arguments));
    TRY(parse_limits(options, arguments));
    TRY(parse_sampling(request, arguments));
    TRY(parse_cores(request, arguments));
    TRY(account_find(&request->account, flag_text(arguments, "user")));
    options->owner = request->account.uid;
    options->group = request->account.gid;
    return NULL;
}

void recording_request_free(struct recording_request *request)
{
    account_free(&request->account);
    placement_free(&request->placement);
    free(request->cgroup);
    array_free(&request->counted);
    array_free(&request->events);
}
