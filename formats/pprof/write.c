// Writes pprof's profile.proto. Its ids are the trace's own plus 1, and only what a sample leads to is
// defined.
#include "formats/pprof/write.h"

#include "base/text.h"
#include "formats/compression.h"
#include "formats/pprof/fields.h"
#include "formats/protobuf.h"

struct writer {
    const struct trace_facts *facts;
    struct buffer out;
    struct strings texts;               // an id here is an index in the file's table, whose first is ""
    bool *frames, *functions, *modules; // which are in use
};

static void add_text(struct writer *writer, uint32_t field, const char *text)
{
    protobuf_number(&writer->out, field, *text ? strings_intern(&writer->texts, text) : 0);
}

static void add_trace_text(struct writer *writer, uint32_t field, string_id text)
{
    add_text(writer, field, strings_text(&writer->facts->strings, text));
}

static void add_value_type(struct writer *writer, uint32_t field, struct pprof_value_type type)
{
    size_t opened = protobuf_open(&writer->out, field);
    add_text(writer, VALUE_TYPE, type.type);
    add_text(writer, VALUE_UNIT, type.unit);
    protobuf_close(&writer->out, opened);
}

static void add_label(struct writer *writer, const char *key, const char *text, int32_t number)
{
    if (!text && number <= 0)
        return;
    size_t opened = protobuf_open(&writer->out, SAMPLE_LABEL);
    add_text(writer, LABEL_KEY, key);
    if (text)
        add_text(writer, LABEL_STR, text);
    else
        protobuf_number(&writer->out, LABEL_NUM, number);
    protobuf_close(&writer->out, opened);
}

static void add_sample(struct writer *writer, const struct pprof_sample *sample)
{
    const struct stack *stacks = writer->facts->stacks.stacks.items;
    struct buffer *out = &writer->out;
    size_t opened = protobuf_open(out, PROFILE_SAMPLE), list = protobuf_open(out, SAMPLE_LOCATION_ID);
    for (uint32_t stack = sample->stack; stack != NO_STACK; stack = stacks[stack].caller) {
        buffer_varint(out, stacks[stack].frame + 1);
        writer->frames[stacks[stack].frame] = true;
    }
    protobuf_close(out, list);
    list = protobuf_open(out, SAMPLE_VALUE);
    for (size_t i = 0; i < PPROF_VALUES; i++)
        buffer_varint(out, sample->values[i]);
    protobuf_close(out, list);
    add_label(writer, "thread", sample->thread, 0);
    add_label(writer, "tid", NULL, sample->tid);
    add_label(writer, "process", sample->process, 0);
    add_label(writer, "pid", NULL, sample->pid);
    protobuf_close(out, opened);
}

static void add_location(struct writer *writer, uint32_t id)
{
    const struct frame *frame = &writer->facts->stacks.frames.items[id];
    uint32_t module = writer->facts->stacks.functions.items[frame->function].module;
    writer->functions[frame->function] = writer->modules[module] = true;
    struct buffer *out = &writer->out;
    size_t opened = protobuf_open(out, PROFILE_LOCATION);
    protobuf_number(out, LOCATION_ID, id + 1);
    protobuf_number(out, LOCATION_MAPPING_ID, module + 1);
    protobuf_number(out, LOCATION_ADDRESS, frame->address);
    size_t line = protobuf_open(out, LOCATION_LINE);
    protobuf_number(out, LINE_FUNCTION_ID, frame->function + 1);
    protobuf_number(out, LINE_LINE, frame->line);
    protobuf_close(out, line);
    protobuf_close(out, opened);
}

// With no system name, pprof leaves the name as it is.
static void add_function(struct writer *writer, uint32_t id)
{
    const struct function *function = &writer->facts->stacks.functions.items[id];
    size_t opened = protobuf_open(&writer->out, PROFILE_FUNCTION);
    protobuf_number(&writer->out, FUNCTION_ID, id + 1);
    add_trace_text(writer, FUNCTION_NAME, function->name);
    add_trace_text(writer, FUNCTION_FILENAME, function->file);
    protobuf_number(&writer->out, FUNCTION_START_LINE, function->line);
    protobuf_close(&writer->out, opened);
}

static void add_mapping(struct writer *writer, uint32_t id)
{
    const struct module *module = &writer->facts->stacks.modules.items[id];
    size_t opened = protobuf_open(&writer->out, PROFILE_MAPPING);
    protobuf_number(&writer->out, MAPPING_ID, id + 1);
    add_trace_text(writer, MAPPING_FILENAME, module->path ?: module->name);
    add_trace_text(writer, MAPPING_BUILD_ID, module->build_id);
    protobuf_number(&writer->out, MAPPING_HAS_FUNCTIONS, true); // so that pprof looks for no binary
    protobuf_close(&writer->out, opened);
}

static bool is_program(const struct writer *writer, uint32_t id)
{
    const struct module *module = &writer->facts->stacks.modules.items[id];
    const char *path = strings_text(&writer->facts->strings, module->path);
    return module->kind == MODULE_USER && *path && *path != '[' && !ends_with(path, ".so") &&
           !strstr(path, ".so.");
}

// pprof takes the first mapping for the main binary. That is the program, not a library, in most samples'
// stacks.
static void add_main_mapping(struct writer *writer, const struct pprof_profile *profile)
{
    const struct stacks *stacks = &profile->facts->stacks;
    AUTO_FREE double *weights = allocate(stacks->modules.count, sizeof *weights);
    uint32_t best = MAP_ABSENT;
    array_each (sample, &profile->samples) {
        for (uint32_t stack = sample->stack; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
            uint32_t function = stacks->frames.items[stacks->stacks.items[stack].frame].function;
            uint32_t module = stacks->functions.items[function].module;
            if (!is_program(writer, module))
                continue;
            weights[module] += (double)sample->values[PPROF_VALUES - 1];
            best = best == MAP_ABSENT || weights[module] > weights[best] ? module : best;
            break;
        }
    }
    if (best != MAP_ABSENT) {
        add_mapping(writer, best);
        writer->modules[best] = false;
    }
}

static void add_each_used(struct writer *writer, const bool *used, size_t count,
                          void (*add)(struct writer *writer, uint32_t id))
{
    for (uint32_t id = 0; id < count; id++)
        if (used[id])
            add(writer, id);
}

static void add_string_table(struct writer *writer)
{
    for (string_id id = 0; id <= writer->texts.texts.count; id++) {
        size_t opened = protobuf_open(&writer->out, PROFILE_STRING_TABLE);
        text_add_valid(&writer->out, strings_text(&writer->texts, id));
        protobuf_close(&writer->out, opened);
    }
}

void pprof_write(struct buffer *out, const struct pprof_profile *profile)
{
    const struct stacks *stacks = &profile->facts->stacks;
    AUTO_FREE bool *frames = allocate(stacks->frames.count, sizeof *frames);
    AUTO_FREE bool *functions = allocate(stacks->functions.count, sizeof *functions);
    AUTO_FREE bool *modules = allocate(stacks->modules.count, sizeof *modules);
    struct writer writer = {profile->facts, .frames = frames, .functions = functions, .modules = modules};
    for (size_t i = 0; i < PPROF_VALUES; i++)
        add_value_type(&writer, PROFILE_SAMPLE_TYPE, profile->types[i]);
    array_each (sample, &profile->samples)
        add_sample(&writer, sample);
    add_each_used(&writer, frames, stacks->frames.count, add_location);
    add_each_used(&writer, functions, stacks->functions.count, add_function);
    add_main_mapping(&writer, profile);
    add_each_used(&writer, modules, stacks->modules.count, add_mapping);
    protobuf_number(&writer.out, PROFILE_DURATION_NANOS, profile->duration_ns);
    add_value_type(&writer, PROFILE_PERIOD_TYPE, profile->types[PPROF_VALUES - 1]);
    protobuf_number(&writer.out, PROFILE_PERIOD, profile->period);
    for (size_t i = 0; i < profile->comment_count; i++)
        add_text(&writer, PROFILE_COMMENT, profile->comments[i]);
    add_string_table(&writer);
    pack_block(CODEC_GZIP, writer.out.bytes, writer.out.size, out);
    buffer_free(&writer.out);
    strings_free(&writer.texts);
}
