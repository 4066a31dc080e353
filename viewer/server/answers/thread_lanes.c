// The lanes of the Threads View. They stand in the order of its table.
#include "analyzer/threads/threads_view.h"
#include "render/pictures/threads_picture.h"
#include "viewer/server/answers/lanes.h"
#include "viewer/server/answers/stacks.h"
#include "viewer/server/outline.h"
#include "viewer/server/queries/queries.h"

static bool is_all_in(const struct state_column *column, unsigned state)
{
    for (unsigned other = 0; other < SHOWN_STATES; other++)
        if ((other == state) != (column->ns[other] > 0))
            return false;
    return true;
}

// The bands of the column at `index`, with sleep on top. Where one long stretch gives way to another they are
// one blended band, which reads as a clean edge.
static size_t bands_of(const struct scope *scope, const struct state_column *columns, size_t index,
                       struct band *bands)
{
    static const unsigned stacking[SHOWN_STATES] = {STATE_RUNNING,         STATE_PREEMPTED, STATE_WOKEN,
                                                    STATE_UNINTERRUPTIBLE, STATE_STOPPED,   STATE_ELSEWHERE,
                                                    STATE_UNKNOWN,         STATE_SLEEPING};
    struct interval axis = scope->axis;
    size_t width = scope->request->columns, count = 0;
    int64_t column_ns = column_start_ns(axis.start_ns, axis.end_ns, width, index + 1) -
                        column_start_ns(axis.start_ns, axis.end_ns, width, index);
    bool borders_long_stretch = false;
    for (const unsigned *state = stacking; state < stacking + SHOWN_STATES; state++) {
        if (!columns[index].ns[*state])
            continue;
        bands[count++] = (struct band){*state, state_color(scope->palette->theme, *state),
                                       *state == STATE_UNKNOWN ? BAND_HATCHED : BAND_PLAIN,
                                       (double)columns[index].ns[*state] / (double)column_ns};
        borders_long_stretch |=
            *state != STATE_SLEEPING && ((index > 0 && is_all_in(&columns[index - 1], *state)) ||
                                         (index + 1 < width && is_all_in(&columns[index + 1], *state)));
    }
    if (count != 2 || !borders_long_stretch)
        return count;
    bands[0].color = rgb_mix(bands[0].color, bands[1].color, bands[1].share);
    bands[0].share += bands[1].share;
    return 1;
}

// `seen` gains the states that occur.
static void add_lane(cJSON *lane, const struct scope *scope, uint32_t thread,
                     const struct state_column *columns, bool *seen)
{
    json_integer(lane, "id", thread);
    json_text(lane, "label", thread_name(scope->model, thread));
    json_format(lane, "note", "%d", scope->model->threads.items[thread].tid);
    json_color(lane, "color", scope->palette->colors[thread]);
    json_array(lane, "labels");
    AUTO_STACKS struct stacks_writer writer = {0};
    for (int64_t column = 0; column < scope->request->columns; column++) {
        struct band bands[SHOWN_STATES];
        size_t count = bands_of(scope, columns, column, bands);
        stacks_add(&writer, bands, count);
        for (size_t i = 0; i < count; i++)
            seen[bands[i].occupant] = true;
    }
    json_bytes(lane, "stacks", &writer.bytes);
}

struct ccviz_error *add_thread_lanes(cJSON *chart, const struct scope *scope)
{
    const struct request *request = scope->request;
    // With no picks, this is the table below the chart, which the cache then has already.
    struct found_table found;
    TRY(query_table(scope, &found));
    AUTO_OUTLINE struct outline listed = outline_new(found.table, request);
    AUTO_ARRAY ARRAY(uint32_t) threads = {0};
    for (size_t i = request->first; i < MIN(listed.rows.count, (size_t)(request->first + request->count));
         i++)
        array_push(&threads, listed.rows.items[i].row.id);

    struct selection axis = scope->selection;
    axis.end_ns = scope->axis.end_ns;
    AUTO_FREE struct state_column *columns =
        state_columns_query(scope->model, &axis, threads.items, threads.count, request->columns);
    bool seen[SHOWN_STATES] = {0};
    for (size_t i = 0; i < threads.count; i++)
        add_lane(json_object(cJSON_GetObjectItem(chart, "lanes"), NULL), scope, threads.items[i],
                 columns + i * request->columns, seen);
    json_integer(chart, "total", listed.rows.count);
    for (unsigned state = 0; state < SHOWN_STATES; state++)
        if (seen[state])
            add_key_entry(chart, state_names[state].title, state_color(scope->palette->theme, state),
                          state == STATE_UNKNOWN);
    return NULL;
}
