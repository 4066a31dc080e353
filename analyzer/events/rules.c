// The kernel's events that pair up, a row each.
#include "analyzer/events/spans.h"

#include "analyzer/events/system_calls.h"

#include <glib.h>

const struct span_rule system_call_spans = {"sys_enter,sys_enter_*", "sys_exit,sys_exit_*", PER_THREAD,
                                            .value = "id", .name = system_call_name};

const struct span_rule disk_spans = {"block_rq_issue",    "block_rq_complete", PER_KEY,
                                     .key = "dev,sector", .label = "rwbs",     .value = "nr_sector"};

const struct span_rule fault_moments = {"page_fault_user,page_fault_kernel", NULL, PER_THREAD,
                                        .value = "address"};

const struct span_rule frequency_steps = {"cpu_frequency", "cpu_frequency", PER_KEY, .key = "cpu_id",
                                          .value = "state"};

const struct span_rule idle_steps = {"cpu_idle", "cpu_idle", PER_KEY, .key = "cpu_id", .value = "state"};

// "X|pid|name|number", where the name may hold bars too. Its identity is that of the pid and the name.
static struct span_step read_atrace(struct field_value text, const char *letters)
{
    const char *start = (const char *)text.bytes;
    if (text.size < strlen("X|0||0") || !strchr(letters, *start) || start[1] != '|')
        return (struct span_step){0};
    const char *name = memchr(start + 2, '|', text.size - 2), *last = memrchr(start, '|', text.size);
    AUTO_FREE char *digits = string_copy_part(last + 1, start + text.size - last - 1);
    gint64 value;
    if (!name || last == name ||
        !g_ascii_string_to_signed(g_strstrip(digits), 10, G_MININT64, G_MAXINT64, &value, NULL))
        return (struct span_step){0};
    return (struct span_step){*start != 'F', *start != 'S', hash_bytes(start + 2, last - start - 2),
                              value,         name + 1,      last - name - 1};
}

static struct span_step read_counter(struct field_value text)
{
    return read_atrace(text, "C");
}

static struct span_step read_async(struct field_value text)
{
    struct span_step step = read_atrace(text, "SF");
    step.identity = hash_mix(step.identity, step.value);
    return step;
}

#define MARKERS "print,tracing_mark_write"

const struct span_rule atrace_counter_steps = {MARKERS, MARKERS, PER_KEY, .label = "buf",
                                               .read = read_counter};

const struct span_rule atrace_async_spans = {MARKERS, MARKERS, PER_KEY, .label = "buf", .read = read_async};
