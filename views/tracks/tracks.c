// Builds a chart: its lanes, and then each chosen track.
#include "base/units.h"
#include "views/tracks/kinds.h"

enum {
    MOST_EVENT_TRACKS = 16
};

// Pauses that end within one column are drawn as one.
static void add_pauses(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    double drawn_to = -1;
    array_each (pause, &builder->model->pauses) {
        double to = chart_column_of(chart, pause->end_ns);
        if (pause->end_ns <= chart->start_ns || pause->start_ns >= chart->end_ns || to < drawn_to + 1)
            continue;
        drawn_to = to;
        array_push(
            &chart->pauses,
            {pause->start_ns, pause->end_ns, .color = builder->theme->paused, .name = string_copy("paused"),
             .tooltip =
                 string_format("paused for %s", format_duration(pause->end_ns - pause->start_ns).text)});
    }
    if (chart->pauses.count)
        chart_add_key(chart, occupant_title(OCCUPANT_PAUSED), builder->theme->paused, false);
}

static bool is_shown(const track_offers *offers, const char *name)
{
    array_each (offer, offers)
        if (offer->is_shown && strcmp(offer->name, name) == 0)
            return true;
    return false;
}

// Those asked for, then those that a path runs through, then the guests.
static struct ccviz_error *add_lanes_of_threads(struct chart_builder *builder, const track_offers *offers)
{
    const struct chart_request *request = builder->request;
    AUTO_ARRAY thread_list threads = {0};
    for (size_t i = 0; i < request->thread_count; i++)
        array_push(&threads, request->threads[i]);
    if (request->ranks_threads)
        rank_threads(builder, &threads);
    if (request->lanes != LANES_OF_THREADS && !threads.count) {
        TRY(path_threads(builder, &threads));
    } else if (is_shown(offers, "path")) {
        AUTO_ERROR struct ccviz_error *told_by_its_track = path_threads(builder, &threads);
    }
    for (size_t i = 0; i < request->guest_count; i++)
        array_push(&threads, request->guests[i]);
    add_thread_lanes(builder, &threads);
    builder->chart->lane_count += request->threads_left_out;
    return NULL;
}

static void add_tracks(struct chart_builder *builder, const track_offers *offers)
{
    size_t events = 0;
    array_each (offer, offers) {
        struct track_kind moments = {offer->name, offer->title, IN_HEADER, .add = add_event_moments};
        if (!offer->is_shown || (offer->is_event && ++events > MOST_EVENT_TRACKS))
            continue;
        builder->kind = offer->is_event ? &moments : track_kind_named(offer->name);
        if (builder->kind->add && (builder->kind->place == AT_LANES || !builder->request->lanes_only))
            builder->kind->add(builder);
        builder->kind = NULL;
    }
    if (events > MOST_EVENT_TRACKS)
        chart_add_note(builder->chart, "Of %zu kinds of event, the first %d are drawn.", events,
                       MOST_EVENT_TRACKS);
}

static void builder_free(struct chart_builder *builder)
{
    free(builder->lane_of);
    column_grid_free(&builder->grid);
    stack_kinds_free(&builder->stack_kinds);
    occupancy_free(&builder->occupancy);
    chart_columns_free(&builder->state_columns);
    runnable_times_free(&builder->runnable);
}

struct ccviz_error *chart_build(const struct chart_request *request, struct chart *chart)
{
    const struct selection *selection = request->selection;
    struct interval axis =
        request->axis.end_ns ? request->axis : (struct interval){selection->start_ns, selection->end_ns};
    *chart = (struct chart){axis.start_ns, axis.end_ns, request->model->end_ns + 1, request->columns,
                            .first_lane = request->first_lane};
    AUTO_ARRAY track_offers offers = {0};
    TRY(chart_offers(request, &offers));

    AUTO(builder_free)
    struct chart_builder builder = {
        request,
        request->model,
        request->palette->theme,
        *selection,
        axis,
        chart,
        .grid = column_grid_new(axis.start_ns, axis.end_ns, request->columns),
        .is_detailed = is_shown(&offers, "reasons"),
        .stack_kinds = stack_kinds_new(request->model),
    };
    builder.selection.start_ns = axis.start_ns;
    builder.selection.end_ns = axis.end_ns;
    builder.state_columns = chart_columns_new(request->overview, &builder.selection, request->columns);
    AUTO(thread_rows_free) struct thread_rows own_rows = {0};
    if (request->lanes == LANES_OF_THREADS)
        builder.state_columns.shared_rows = request->shared_rows ?: &own_rows;
    if (request->lanes == LANES_OF_CORES)
        add_core_lanes(&builder);
    else if (request->lanes != LANES_NONE)
        TRY(add_lanes_of_threads(&builder, &offers));
    add_pauses(&builder);
    add_tracks(&builder, &offers);
    return NULL;
}
