// Stack frames that a text names.
#include "formats/text/frames.h"

#include "base/bounds.h"
#include "symbols/demangle.h"

static string_id intern(struct trace_facts *facts, struct span text)
{
    if (span_size(text) > MAX_NAME_BYTES)
        facts_warn(facts, "names longer than the limit of %d bytes are cut there, and may share a row",
                   MAX_NAME_BYTES);
    return strings_intern_part(&facts->strings, text.at, MIN(span_size(text), MAX_NAME_BYTES));
}

static string_id intern_if_told(struct trace_facts *facts, struct span text)
{
    return span_is_empty(text) ? NO_STRING : intern(facts, text);
}

static bool is_unknown(struct span text)
{
    return span_is_empty(text) || span_equal(text, SPAN("[unknown]")) || span_equal(text, SPAN("unknown"));
}

static struct module module_of(struct trace_facts *facts, struct span path, enum module_kind kind)
{
    if (is_unknown(path))
        return (struct module){kind == MODULE_KERNEL ? intern(facts, SPAN("kernel")) : NO_STRING,
                               .kind = kind};
    const char *slash = memrchr(path.at, '/', span_size(path));
    struct span name = {slash ? slash + 1 : path.at, path.end};
    if (span_begins(name, SPAN("[kernel")) || span_begins(name, SPAN("vmlinux")) ||
        span_equal(path, SPAN("kernel")))
        return (struct module){intern(facts, SPAN("kernel")), .kind = MODULE_KERNEL};
    if (span_find(name, SPAN(".ko")))
        kind = MODULE_KERNEL;
    else if (span_begins(name, SPAN("jitted-")) ||
             (span_begins(name, SPAN("perf-")) && span_find(name, SPAN(".map"))))
        kind = MODULE_JIT;
    if (take_text(&name, SPAN("[")))
        drop_text(&name, SPAN("]"));
    return (struct module){intern(facts, name), intern(facts, path), kind};
}

uint32_t add_named_frame(struct trace_facts *facts, struct named_frame frame)
{
    struct module module = module_of(facts, frame.path, frame.kind);
    module.build_id = intern_if_told(facts, frame.build_id);
    AUTO_FREE char *symbol =
        frame.is_symbol ? string_copy_part(frame.function.at, span_size(frame.function)) : NULL;
    AUTO_FREE char *name = symbol ? function_name_of(symbol) : NULL;
    AUTO_FREE char *stand_in = NULL;
    frame.function = name ? span_of(name) : frame.function;
    if (span_is_empty(frame.function) || span_equal(frame.function, SPAN("[unknown]"))) {
        stand_in =
            string_format("[%s]", module.name ? strings_text(&facts->strings, module.name) : "unknown");
        frame.function = span_of(stand_in);
    }
    struct function function = {intern(facts, frame.function), stacks_module(&facts->stacks, module),
                                intern_if_told(facts, frame.file), frame.first_line};
    return stacks_frame(&facts->stacks,
                        (struct frame){frame.address, stacks_function(&facts->stacks, function),
                                       function.file, frame.line, .inlined = frame.inlined});
}
