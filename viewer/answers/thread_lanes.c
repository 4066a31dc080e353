// The lanes of the Threads View. They stand in the order of its table.
#include "analyzer/threads_view.h"
#include "render/threads_picture.h"
#include "viewer/answers/lanes.h"
#include "viewer/answers/stacks.h"
#include "viewer/queries.h"

// `seen` gains the states that occur.
static void add_lane(cJSON *lane, const struct question *question, uint32_t thread,
                     const struct state_column *columns, bool *seen)
{
    json_integer(lane, "id", thread);
    json_text(lane, "label", thread_name(question->model, thread));
    json_format(lane, "note", "%d", question->model->threads.items[thread].tid);
    json_color(lane, "color", question->palette->colors[thread]);
    json_array(lane, "labels");
    struct band bands[SHOWN_STATES];
    for (unsigned state = 0; state < SHOWN_STATES; state++)
        bands[state] = (struct band){state, state_color(question->palette->theme, state),
                                     state == STATE_UNKNOWN ? BAND_HATCHED : BAND_PLAIN};
    struct stacks_writer writer = {0};
    for (int64_t column = 0; column < question->request->columns; column++) {
        for (unsigned state = 0; state < SHOWN_STATES; state++) {
            bands[state].ns = columns[column].ns[state];
            seen[state] |= bands[state].ns > 0;
        }
        stacks_add(&writer, bands, SHOWN_STATES, column_length_ns(question, column));
    }
    json_bytes(lane, "stacks", &writer.bytes);
    buffer_free(&writer.bytes);
}

struct ccviz_error *add_thread_lanes(cJSON *chart, const struct question *question)
{
    const struct request *request = question->request;
    // With no picks, this is the table below the chart, which the cache then has already.
    struct found_table found;
    TRY(query_table(question, &found));
    const struct table *table = found.table;
    AUTO_ARRAY ARRAY(uint32_t) threads = {0};
    for (size_t i = request->first; i < MIN(table->rows.count, (size_t)(request->first + request->count)); i++)
        array_push(&threads, table->rows.items[i].id);

    struct selection axis = question->selection;
    axis.end_ns = question->axis.end_ns;
    AUTO_FREE struct state_column *columns =
        state_columns_query(question->model, &axis, threads.items, threads.count, request->columns);
    bool seen[SHOWN_STATES] = {0};
    for (size_t i = 0; i < threads.count; i++)
        add_lane(json_object(cJSON_GetObjectItem(chart, "lanes"), NULL), question, threads.items[i],
                 columns + i * request->columns, seen);
    json_integer(chart, "total", table->rows.count);
    for (unsigned state = 0; state < SHOWN_STATES; state++)
        if (seen[state])
            add_key_entry(chart, state_names[state].title, state_color(question->palette->theme, state), state == STATE_UNKNOWN);
    return NULL;
}
