// The table of tracks, and the choice among them.
#include "base/text.h"
#include "base/units.h"
#include "views/tracks/kinds.h"

enum {
    CORES = LANES_OF_CORES,
    THREADS = LANES_OF_THREADS,
    ANY = LANES_NONE | LANES_OF_CORES | LANES_OF_THREADS,
};

static bool has_switches(const struct model *model)
{
    return model->switch_count;
}

static bool has_timed_samples(const struct model *model)
{
    return model->samples.count && !model->facts.sampling.untimed;
}

static bool has_marks(const struct model *model)
{
    return model->marks.count;
}

// From the top of a chart down.
static const struct track_kind {
    const char *name, *title;
    unsigned charts, usual_in; // sets of enum chart_lanes
    bool (*is_in)(const struct model *model);
    void (*add)(struct chart_builder *builder);
} kinds[] = {
    {"utilization", "CPU utilization", ANY, LANES_NONE | CORES, has_switches, add_utilization},
    {"runnable", "Runnable threads", ANY, THREADS, has_switches, add_runnable},
    {"samples", "Samples", ANY, 0, has_timed_samples, add_samples},
    {"marks", "Marks", ANY, ANY, has_marks, add_marks},
    {"hops", "Hops of the named threads", CORES, CORES, has_switches, add_hops},
};

static const struct track_kind *kind_named(const char *name)
{
    for (const struct track_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

static struct ccviz_error *explain_absence(const struct chart_request *request, const track_offers *offers,
                                           const char *name)
{
    const struct track_kind *kind = kind_named(name);
    struct suggestion suggestion = {name};
    AUTO_BUFFER struct buffer names = {0};
    array_each (offer, offers) {
        suggestion_offer(&suggestion, offer->name);
        buffer_printf(&names, "%s%s", names.size ? ", " : "", offer->name);
    }
    if (!kind && suggestion.best)
        return error_usage("there is no track '%s'; did you mean %s?", name, suggestion.best);
    if (!kind)
        return error_usage("there is no track '%s'; this view of %s has %s", name, request->model->name,
                           buffer_string(&names));
    if (!(kind->charts & request->lanes))
        return error_usage("the track '%s' belongs to the %s View", name,
                           kind->charts & CORES ? "Cores" : "Threads");
    return error_new("%s has nothing for the track '%s'; it has %s", request->model->name, name,
                     buffer_string(&names));
}

// A word adds its track, and with a - before it takes it away.
static struct ccviz_error *choose(const struct chart_request *request, track_offers *offers, const char *word)
{
    bool is_none = strcmp(word, "none") == 0, adds = *word != '-' && !is_none;
    const char *name = word + (*word == '-');
    bool is_all = is_none || strcmp(name, "all") == 0, found = is_all || (!adds && kind_named(name));
    array_each (offer, offers) {
        if (is_all || strcmp(offer->name, name) == 0) {
            offer->is_shown = adds;
            found = true;
        }
    }
    return found || request->ignores_absent_tracks ? NULL : explain_absence(request, offers, name);
}

struct ccviz_error *chart_offers(const struct chart_request *request, track_offers *offers)
{
    for (const struct track_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!(kind->charts & request->lanes) || !kind->is_in(request->model))
            continue;
        // With no switches there is no utilization, and samples take its place.
        bool is_usual = kind->usual_in & request->lanes || (kind->add == add_samples && !offers->count);
        array_push(offers, {kind->name, kind->title, is_usual, is_usual});
    }
    AUTO_FREE char *words = string_copy(request->tracks ?: "");
    for (char *rest = words, *word; (word = strsep(&rest, ", "));)
        if (*word)
            TRY(choose(request, offers, word));
    return NULL;
}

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

struct ccviz_error *chart_build(const struct chart_request *request, struct chart *chart)
{
    const struct selection *selection = request->selection;
    struct interval axis =
        request->axis.end_ns ? request->axis : (struct interval){selection->start_ns, selection->end_ns};
    *chart = (struct chart){axis.start_ns, axis.end_ns, request->model->end_ns + 1, request->columns,
                            .first_lane = request->first_lane};
    AUTO_ARRAY track_offers offers = {0};
    TRY(chart_offers(request, &offers));

    struct chart_builder builder = {request,    request->model, request->palette->theme,
                                    *selection, axis,           chart};
    builder.selection.start_ns = axis.start_ns;
    builder.selection.end_ns = axis.end_ns;
    if (request->lanes == LANES_OF_CORES)
        add_core_lanes(&builder);
    if (request->lanes == LANES_OF_THREADS)
        add_thread_lanes(&builder, request->threads, request->thread_count);
    chart->lane_count += request->threads_left_out;
    add_pauses(&builder);
    array_each (offer, &offers) {
        builder.kind = offer->name;
        if (offer->is_shown)
            kind_named(offer->name)->add(&builder);
    }
    free(builder.lane_of);
    occupancy_free(&builder.occupancy);
    return NULL;
}
