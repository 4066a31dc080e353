// The rings of marks, written by the header's own code and read by the recorder's, in one process.
#include "collector/samples/marks.h"
#include "tests/unit/test.h"

#include <sched.h>
#include <unistd.h>

struct reading {
    struct trace_facts facts;
    struct event_sink sink;
    struct marks marks;
    struct ccviz_mark_area_ *area;
    ARRAY(struct event) events;
};

static struct ccviz_error *keep(void *context, const struct event *events, size_t count)
{
    struct reading *reading = context;
    memcpy(array_extend(&reading->events, count), events, count * sizeof *events);
    return NULL;
}

static void reading_start(struct reading *reading)
{
    reading->sink = (struct event_sink){&reading->facts, keep, reading};
    reading->marks.areas = mark_areas_new();
    reading->area = ccviz_make_area_();
    if (!reading->area)
        out_of_memory();
}

static bool reading_attach(struct reading *reading)
{
    return mark_areas_add(reading->marks.areas, getpid(), (int)ccviz_mark_state_1_.file, true);
}

static void reading_drain(struct reading *reading)
{
    marks_drain(&reading->marks, &reading->sink);
    sink_flush(&reading->sink);
}

static void reading_free(struct reading *reading)
{
    marks_free(&reading->marks);
    munmap(reading->area, sizeof *reading->area);
    close((int)ccviz_mark_state_1_.file);
    array_free(&reading->events);
    facts_free(&reading->facts);
}

TEST(a_mark_keeps_its_kind_its_thread_and_a_name_of_any_length)
{
    AUTO(reading_free) struct reading reading = {0};
    reading_start(&reading);
    CU_ASSERT(reading_attach(&reading) && reading_attach(&reading));
    char name[CCVIZ_MARK_MAX_BYTES + 10] = "";
    for (size_t length = 1; length < sizeof name; length++) {
        name[length - 1] = (char)('a' + length % 26);
        ccviz_write_mark_(reading.area, CCVIZ_MARK_BEGIN_, name);
        reading_drain(&reading);
        EXPECT_INT(reading.events.count, length);
        const struct event *mark = array_last(&reading.events);
        AUTO_FREE char *kept = string_copy_part(name, MIN(length, CCVIZ_MARK_MAX_BYTES));
        EXPECT_TEXT(strings_text(&reading.facts.strings, mark->name), kept);
        CU_ASSERT(mark->detail == MARK_BEGIN && mark->tid == gettid());
    }
    EXPECT_INT(mark_areas_lost(reading.marks.areas), 0);
}

// As ccviz_write_mark_, but in a ring of the test's choice.
static void put_moment(struct ccviz_mark_area_ *area, uint32_t position)
{
    union ccviz_mark_cell_ *cell = &area->cells[0][position % CCVIZ_MARK_CELLS_];
    cell->first.time_ns = 1 + position % 1000000;
    __atomic_store_n(&cell->first.stamp, CCVIZ_MARK_FIRST_STAMP_(position), __ATOMIC_RELEASE);
}

TEST(a_thread_that_stops_in_a_mark_holds_up_no_other)
{
    AUTO(reading_free) struct reading reading = {0};
    reading_start(&reading);
    CU_ASSERT(reading_attach(&reading));
    uint32_t stopped = ccviz_take_cells_(reading.area, 0, 1);
    put_moment(reading.area, ccviz_take_cells_(reading.area, 0, 1));
    reading_drain(&reading);
    EXPECT_INT(reading.events.count, 1);
    put_moment(reading.area, stopped);
    reading_drain(&reading);
    EXPECT_INT(reading.events.count, 2);
    EXPECT_INT(mark_areas_lost(reading.marks.areas), 0);
}

TEST(overwritten_marks_are_counted_where_positions_wrap_too)
{
    AUTO(reading_free) struct reading reading = {0};
    reading_start(&reading);
    reading.area->top.state.rings[0].head = reading.area->top.state.rings[0].head_found = UINT32_MAX - 100;
    for (int i = 0; i < CCVIZ_MARK_CELLS_ + 777; i++)
        put_moment(reading.area, ccviz_take_cells_(reading.area, 0, 1));
    CU_ASSERT(reading_attach(&reading));
    reading_drain(&reading);
    EXPECT_INT(reading.events.count, CCVIZ_MARK_CELLS_);
    EXPECT_INT(mark_areas_lost(reading.marks.areas), 777);
}

TEST(rubbish_in_the_rings_gives_only_marks_that_a_trace_can_hold)
{
    AUTO(reading_free) struct reading reading = {0};
    reading_start(&reading);
    uint64_t seed = 1;
    for (uint32_t position = 0; position < 5000; position++) {
        uint8_t *bytes = (uint8_t *)&reading.area->cells[0][ccviz_take_cells_(reading.area, 0, 1)];
        for (size_t i = 0; i < sizeof(union ccviz_mark_cell_); i++)
            bytes[i] = test_random(&seed, 256);
        put_moment(reading.area, position);
    }
    CU_ASSERT(reading_attach(&reading));
    CU_ASSERT(!mark_areas_add(reading.marks.areas, getpid(), STDOUT_FILENO, true));
    reading_drain(&reading);
    CU_ASSERT(reading.events.count > 100);
    array_each (mark, &reading.events)
        if ((mark->core >= MAX_CORES && mark->core != NO_CORE) || mark->detail > MARK_END ||
            mark->tid < TID_RUNNING)
            CU_FAIL("a mark is out of bounds");
}
