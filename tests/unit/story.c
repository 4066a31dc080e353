// Builds a model from a story.
#include "tests/unit/story.h"

#include "analyzer/model/invariants.h"
enum {
    MOST_CORES = 16,
    MOST_COLUMNS = 128,
};

struct grid {
    char who[MOST_CORES][MOST_COLUMNS];
    uint8_t leaves[MOST_CORES][MOST_COLUMNS];
    unsigned cores, columns;
};

static void read_grid(const char *text, struct grid *grid)
{
    static const char signs[] = {[LEFT_PREEMPTED] = '+', [LEFT_SLEEPING] = '-', [LEFT_UNINTERRUPTIBLE] = '!',
                                 [LEFT_STOPPED] = '~',   [LEFT_DEAD] = '$',     '\0'};
    for (const char *at = text; at && (at = strchr(at, ':')); grid->cores++) {
        unsigned column = 0;
        for (at++; *at && *at != '\n'; at++) {
            const char *sign = strchr(signs, *at);
            if (sign) {
                grid->leaves[grid->cores][column - 1] = sign - signs;
            } else if (*at != ' ') {
                grid->leaves[grid->cores][column] = LEFT_SLEEPING;
                grid->who[grid->cores][column++] = *at;
            }
        }
        grid->columns = column;
    }
}

static int32_t tid_of(char who)
{
    return who == '.' ? TID_IDLE : TID(who);
}

static string_id name_of(struct event_sink *sink, char who)
{
    return who == '.' ? NO_STRING : strings_intern_part(&sink->facts->strings, &who, 1);
}

static void emit_column(const struct grid *grid, unsigned column, struct event_sink *sink)
{
    for (unsigned core = 0; core < grid->cores; core++) {
        char before = grid->who[core][column ? column - 1 : 0], now = grid->who[core][column];
        struct event event = {MS(column), column ? EVENT_SWITCH : EVENT_RUNNING, .core = core,
                              .tid = tid_of(before), .name = name_of(sink, before)};
        if (column) {
            event.detail = before == '.' ? LEFT_PREEMPTED : grid->leaves[core][column - 1];
            event.other_tid = tid_of(now);
            event.other_name = name_of(sink, now);
        }
        if (column ? before != now : now != '.')
            sink_emit(sink, &event);
    }
}

static struct ccviz_error *tell(void *context, struct event_sink *sink)
{
    const struct story *story = context;
    struct grid grid = {0};
    read_grid(story->cores, &grid);
    for (unsigned core = 0; core < grid.cores; core++) {
        core_set_add(&sink->facts->online, core);
        facts_note_time(sink->facts, core, 0);
        facts_note_time(sink->facts, core, MS(grid.columns));
    }
    for (size_t i = 0; i < story->event_count; i++)
        facts_note_time(sink->facts, story->events[i].core, story->events[i].time_ns);
    sink->facts->recorded_throughout = true;
    if (story->prepare)
        story->prepare(sink);
    size_t next = 0;
    for (unsigned column = 0; column < grid.columns; column++) {
        while (next < story->event_count && story->events[next].time_ns <= MS(column))
            sink_emit(sink, &story->events[next++]);
        emit_column(&grid, column, sink);
    }
    while (next < story->event_count)
        sink_emit(sink, &story->events[next++]);
    return NULL;
}

struct model *model_from_story(struct story story)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("story", tell, &story, &model));
    EXPECT_OK(model_check(model));
    return model;
}

struct model *model_from(const char *cores)
{
    return model_from_story((struct story){cores});
}

struct selection select_from(const struct model *model, struct selection_request request)
{
    struct selection selection = {0};
    EXPECT_OK(selection_resolve(model, &request, &selection));
    return selection;
}

uint32_t thread_with_tid(const struct model *model, int32_t tid)
{
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (model->threads.items[thread].tid == tid)
            return thread;
    CU_FAIL_FATAL("no thread has that tid");
    return OCCUPANT_IDLE;
}

struct cell cell_of(const struct table *table, const char *name, const char *key)
{
    int names = table_find_column(table, "name"), column = table_find_column(table, key);
    CU_ASSERT_FATAL(names >= 0 && column >= 0);
    array_each (row, &table->rows)
        if (strcmp(table_get(table, row, names).text, name) == 0)
            return table_get(table, row, column);
    CU_FAIL_FATAL("no row has that name");
    return CELL_NULL;
}
