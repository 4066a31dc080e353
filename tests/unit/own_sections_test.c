// ccviz's own sections of a trace.dat: bytes worked out by hand, round trips, and damage.
#include "formats/dat/ids.h"
#include "formats/dat/own_sections.h"
#include "tests/unit/test.h"

struct reading {
    struct trace_facts facts;
    struct own_reader *reader;
    struct event events[16];
};

static void reading_free(struct reading *reading)
{
    own_reader_free(reading->reader);
    facts_free(&reading->facts);
}

static struct ccviz_error *take(struct reading *reading, const void *bytes, size_t size)
{
    reading->reader = reading->reader ?: own_reader_new(&reading->facts);
    return own_reader_take_section(reading->reader, DAT_OWN, cursor_over(bytes, size, false));
}

static size_t pull(struct reading *reading)
{
    return own_reader_next(reading->reader, reading->events, COUNT_OF(reading->events));
}

static void pass_section(struct own_writer *writer, struct reading *reading)
{
    AUTO_BUFFER struct buffer section = {0};
    own_writer_take_section(writer, &section);
    EXPECT_OK(take(reading, section.bytes, section.size));
}

#define TEXT(reading, id) strings_text(&(reading).facts.strings, id)

// As docs/trace-file.md describes them, with a field, an event and a part that no version knows yet.
static const char by_hand[] = "ccviz\x01"
                              "\x0a\x04main"                         // string 1
                              "\x0a\x03srv"                          // string 2
                              "\x12\x03\x02\x00\x00"                 // module 1: srv
                              "\x1a\x05\x01\x01\x00\x07\x10"         // function 1: main, line 7, at 0x10
                              "\x22\x05\x01\x14\x00\x09\x00"         // frame 1: at 0x14, line 9
                              "\x2a\x02\x01\x01"                     // stack 1: frame 1, with no caller
                              "\x7a\x02??"                           // field 15
                              "\x3a\x07\x12\x02\x34\x35\xb8\x01\x63" // facts: core 45 is online; wall time 99
                              "\x32\x11"                             // events:
                              "\x64\x0c\x1b\x04\x0e\x01\x32" // at 100, a sample: core 3, tid 7, stack 1, 50
                              "\x05\x63\x01\x01"             // at 105, of kind 99
                              "\x05\x09\x82\x20\x10\x01";    // at 110, the target: tid 8, and part 12

TEST(version_1_reads_as_it_is_documented)
{
    AUTO(reading_free) struct reading reading = {0};
    EXPECT_OK(take(&reading, by_hand, sizeof by_hand - 1));
    EXPECT_INT(pull(&reading), 2);
    const struct event *sample = &reading.events[0], *target = &reading.events[1];
    CU_ASSERT(sample->kind == EVENT_SAMPLE && sample->time_ns == 100 && sample->core == 3);
    CU_ASSERT(sample->tid == 7 && sample->amount == 50);
    CU_ASSERT(target->kind == EVENT_TARGET && target->time_ns == 110 && target->tid == 8);
    EXPECT_INT(target->core, NO_CORE);

    const struct stacks *stacks = &reading.facts.stacks;
    const struct frame *frame = &stacks->frames.items[stacks->stacks.items[sample->stack].frame];
    const struct function *function = &stacks->functions.items[frame->function];
    CU_ASSERT(frame->address == 0x14 && frame->line == 9 && function->line == 7);
    EXPECT_TEXT(TEXT(reading, function->name), "main");
    EXPECT_TEXT(TEXT(reading, stacks->modules.items[function->module].name), "srv");
    CU_ASSERT(core_set_has(&reading.facts.online, 45));
    CU_ASSERT(reading.facts.wall_ns.known && reading.facts.wall_ns.value == 99);
    EXPECT_INT(reading.facts.span.last_ns, 100); // the target is a state, and no moment of the trace
}

TEST(facts_survive_and_a_known_zero_stays_known)
{
    AUTO(facts_free) struct trace_facts facts = {.has_target = true, .exit_status = 3, .sampling.lost = 12};
    facts.counters.steal_ns = (struct counter){true, 0};
    facts.command_line = strings_intern(&facts.strings, "./server --pin");
    *topology_add(&facts.topology, 5) = (struct core_place){true, 2, -1, 1, 0, 1024};
    facts_warn(&facts, "100%% sure");
    array_push(&facts.call_counts, {strings_intern(&facts.strings, "parse"), NO_STRING, UINT64_MAX});
    struct own_writer *writer = own_writer_new(&facts);
    own_writer_add_facts(writer);
    AUTO(reading_free) struct reading reading = {0};
    pass_section(writer, &reading);
    own_writer_free(writer);

    const struct trace_facts *read = &reading.facts;
    CU_ASSERT(read->has_target && !read->targets_only && read->exit_status == 3 && read->sampling.lost == 12);
    CU_ASSERT(read->counters.steal_ns.known && !read->counters.interrupt_ns.known);
    EXPECT_TEXT(TEXT(reading, read->command_line), "./server --pin");
    const struct core_place *place = topology_find(&read->topology, 5);
    CU_ASSERT(place && place->physical_core == 2 && place->cache == -1 && place->capacity == 1024);
    CU_ASSERT(!topology_find(&read->topology, 4));
    EXPECT_TEXT(read->warnings.items[0], "100% sure");
    CU_ASSERT(read->call_counts.items[0].calls == UINT64_MAX);
}

TEST(sections_are_merged_by_time_and_ties_keep_their_order)
{
    static const int64_t times_ns[3][3] = {{50, 10, 30}, {30, 30, 5}, {60, 20, 30}};
    static const int32_t expected_tids[] = {6, 2, 8, 3, 4, 5, 9, 1, 7};
    AUTO(facts_free) struct trace_facts facts = {0};
    AUTO(reading_free) struct reading reading = {0};
    struct own_writer *writer = own_writer_new(&facts);
    for (int i = 0; i < 9; i++) {
        own_writer_add(writer, &(struct event){times_ns[i / 3][i % 3], EVENT_MARK, .tid = i + 1});
        if (i % 3 == 2)
            pass_section(writer, &reading);
    }
    own_writer_free(writer);
    EXPECT_INT(pull(&reading), 9);
    for (int i = 0; i < 9; i++)
        EXPECT_INT(reading.events[i].tid, expected_tids[i]);
}

TEST(only_the_stacks_in_use_are_written)
{
    AUTO(facts_free) struct trace_facts facts = {0};
    uint32_t root = stacks_truncated_root(&facts.stacks, &facts.strings);
    stacks_push(&facts.stacks, root, stacks_frame(&facts.stacks, (struct frame){.address = 1}));
    uint32_t used =
        stacks_push(&facts.stacks, root, stacks_frame(&facts.stacks, (struct frame){.address = 2}));
    AUTO(reading_free) struct reading reading = {0};
    struct own_writer *writer = own_writer_new(&facts);
    own_writer_add(writer, &(struct event){1, EVENT_SAMPLE, .stack = root});
    pass_section(writer, &reading);
    own_writer_add(writer, &(struct event){2, EVENT_SAMPLE, .stack = used});
    own_writer_add(writer, &(struct event){3, EVENT_SAMPLE, .stack = NO_STACK});
    pass_section(writer, &reading);
    own_writer_free(writer);

    EXPECT_INT(pull(&reading), 3);
    EXPECT_INT(reading.facts.stacks.stacks.count, 2);
    const struct stack *stack = &reading.facts.stacks.stacks.items[reading.events[1].stack];
    EXPECT_INT(stack->caller, reading.events[0].stack);
    EXPECT_INT(reading.facts.stacks.frames.items[stack->frame].address, 2);
    EXPECT_INT(reading.events[2].stack, NO_STACK);
}

TEST(a_newer_version_is_named)
{
    AUTO(reading_free) struct reading reading = {0};
    EXPECT_ERROR(take(&reading, "ccviz\x02", 6), "a newer ccviz, in format 2");
}

TEST(no_changed_byte_yields_an_id_that_is_not_defined)
{
    size_t refusals = 0;
    for (size_t change = 0; change < (sizeof by_hand - 1) * 256; change++) {
        char bytes[sizeof by_hand];
        memcpy(bytes, by_hand, sizeof bytes);
        bytes[change / 256] = change % 256;
        AUTO(reading_free) struct reading reading = {0};
        AUTO_ERROR struct ccviz_error *error = take(&reading, bytes, sizeof bytes - 1);
        refusals += error != NULL;
        const struct stacks *stacks = &reading.facts.stacks;
        bool sound = true;
        for (size_t i = pull(&reading); i--;) {
            const struct event *event = &reading.events[i];
            sound &= event->name <= reading.facts.strings.texts.count;
            sound &= event->kind != EVENT_SAMPLE || event->stack == NO_STACK ||
                     event->stack < stacks->stacks.count;
        }
        array_each (stack, &stacks->stacks)
            sound &= stack->frame < stacks->frames.count;
        array_each (frame, &stacks->frames)
            sound &= frame->function < stacks->functions.count;
        array_each (function, &stacks->functions)
            sound &= function->module < stacks->modules.count;
        CU_ASSERT_FATAL(sound);
    }
    CU_ASSERT(refusals > 6 * 255); // more than those of the magic and the version
}
