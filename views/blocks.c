// ccviz blocks: the longest times that threads were blocked.
#include "analyzer/waits/queries.h"
#include "views/brief.h"

enum {
    BRIEF_ROWS = 20,
    USUAL_ROWS = 1000,
};

static struct ccviz_error *reasons_asked(const struct arguments *arguments, unsigned *reasons)
{
    const char *list = flag_text(arguments, "reason");
    *reasons = list ? 0 : ~0U;
    AUTO_FREE char *copy = list ? string_copy(list) : NULL;
    for (char *rest = copy; rest;) {
        const char *word = strsep(&rest, ",");
        AUTO_BUFFER struct buffer keys = {0};
        enum block_reason reason = 0;
        for (; reason < REASON_COUNT && strcmp(word, reason_names[reason].key) != 0; reason++)
            buffer_printf(&keys, "%s%s", reason ? ", " : "", reason_names[reason].key);
        if (reason == REASON_COUNT)
            return error_usage("--reason: '%s' is not one of %s", word, keys.bytes);
        *reasons |= 1U << reason;
    }
    return NULL;
}

static struct ccviz_error *check(const struct arguments *arguments)
{
    return reasons_asked(arguments, &(unsigned){0});
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    unsigned reasons;
    int64_t top = 0;
    TRY(reasons_asked(question->arguments, &reasons));
    TRY(flag_integer(question->arguments, "top", 1, INT32_MAX, &top));
    size_t least = wants_brief(question) ? BRIEF_ROWS : USUAL_ROWS;
    *result = blocks_query(question->model, question->selection, reasons, MAX((size_t)top, least));
    return NULL;
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)above;
    if (wants_brief(question))
        result->closing = string_copy(result->tables.items[0]->rows.count
                                          ? "Idle threads block longest: --reason lock,disk narrows the "
                                            "list. `ccviz why --thread TID --zoom "
                                            "RANGE` follows one block to its cause."
                                          : "No such block.");
    make_brief(question, result, BRIEF_ROWS);
}

static const struct flag flags[] = {
    {"reason", "REASON,…", "only these: lock, disk, network, poll, pipe, timer, memory, child"}, {0}};

const struct view blocks_view = {
    .name = "blocks",
    .title = "Blocks",
    .group = "Waits",
    .summary = "the longest blocks, with reason, place and waker",
    .details =
        "Lists the longest times that a selected thread was blocked: 1,000 in CSV and JSON, or as many as "
        "--top asks for. The columns stack and waker.stack have the whole stacks.",
    .examples = {"ccviz blocks trace.dat --reason lock,disk",
                 "ccviz blocks trace.dat --top 3 --columns name,time_ns,stack"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .check = check,
    .lay_out = lay_out,
};
