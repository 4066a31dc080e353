// Which tracks a chart can have, and which of them --tracks asks for.
#include "base/text.h"
#include "events/log/log.h"
#include "views/tracks/kinds.h"

#include <fnmatch.h>

// The lanes and the usual tracks show these already.
#define DRAWN_EVENTS                                                                                     \
    "sched_switch,sched_wak*,irq_handler_*,softirq_e*,local_timer_e*,reschedule_e*,call_function_*,irq_" \
    "work_e*,"                                                                                           \
    "print,tracing_mark_write,affinity"

const struct track_kind *track_kind_named(const char *name)
{
    for (const struct track_kind *kind = track_kinds; kind->name; kind++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

static bool matches_any(const char *globs, const char *name)
{
    AUTO_FREE char *list = string_copy(globs ?: "");
    for (char *rest = list, *glob; (glob = strsep(&rest, ","));)
        if (fnmatch(glob, name, 0) == 0)
            return true;
    return false;
}

static bool has_own_track(const char *event)
{
    for (const struct track_kind *kind = track_kinds; kind->name; kind++)
        if (kind->rule && (matches_any(kind->rule->entry, event) || matches_any(kind->rule->exit, event)))
            return true;
    return matches_any(DRAWN_EVENTS, event);
}

static void offer_kinds(const struct chart_request *request, track_offers *offers)
{
    const struct model *model = request->model;
    for (const struct track_kind *kind = track_kinds; kind->name; kind++) {
        if (!(kind->charts & request->lanes) ||
            !(kind->is_in ? kind->is_in(model) : facts_event_count(&model->facts, kind->rule->entry) > 0))
            continue;
        // With no switches there is no utilization, and samples take its place.
        bool is_usual = kind->usual_in & request->lanes || (kind->add == add_samples && !offers->count);
        array_push(offers, {kind->name, kind->title, is_usual, is_usual, .is_listed = true});
    }
    if (!model->facts.log)
        return;
    array_each (events, &model->facts.event_counts) {
        const char *name = model_text(model, events->name);
        if (events->count && !track_kind_named(name))
            array_push(offers, {name, name, .is_event = true, .is_listed = !has_own_track(name)});
    }
}

static struct ccviz_error *explain_absence(const struct chart_request *request, const track_offers *offers,
                                           const char *name)
{
    const struct track_kind *kind = track_kind_named(name);
    struct suggestion suggestion = {name};
    AUTO_BUFFER struct buffer names = {0};
    array_each (offer, offers) {
        suggestion_offer(&suggestion, offer->name);
        if (!offer->is_event)
            buffer_printf(&names, "%s, ", offer->name);
    }
    buffer_text(&names, "and any event that `ccviz info` lists");
    if (!kind && suggestion.best)
        return error_usage("there is no track '%s'; did you mean %s?", name, suggestion.best);
    if (!kind)
        return error_usage("there is no track '%s'; this view of %s has %s", name, request->model->name,
                           names.bytes);
    if (!(kind->charts & request->lanes))
        return error_usage("the track '%s' belongs to `ccviz %s`", name,
                           kind->charts & LANES_OF_CORES     ? "cores"
                           : kind->charts & LANES_OF_THREADS ? "threads"
                                                             : "why");
    if (kind->recorded_by)
        return error_new("%s has no events for the track '%s'; `ccviz record -e %s` takes them",
                         request->model->name, name, kind->recorded_by);
    return error_new("%s has nothing for the track '%s'; it has %s", request->model->name, name, names.bytes);
}

static bool is_meant(const struct track_offer *offer, const char *name, bool adds)
{
    if (strcmp(name, "all") == 0)
        return offer->is_listed || !adds;
    if (strcmp(name, "moments") == 0)
        return offer->is_event && (offer->is_listed || !adds);
    return strcmp(name, offer->name) == 0 || (offer->is_event && fnmatch(name, offer->name, 0) == 0);
}

// A word adds its tracks, and with a - before it takes them away.
static struct ccviz_error *choose(const struct chart_request *request, track_offers *offers, const char *word)
{
    word = strcmp(word, "none") == 0 ? "-all" : word;
    bool adds = *word != '-';
    const char *name = word + !adds;
    bool found = request->ignores_absent_tracks || strcmp(name, "all") == 0 || strcmp(name, "moments") == 0 ||
                 (!adds && track_kind_named(name));
    array_each (offer, offers) {
        if (is_meant(offer, name, adds)) {
            offer->is_shown = adds;
            found = true;
        }
    }
    return found ? NULL : explain_absence(request, offers, name);
}

struct ccviz_error *chart_offers(const struct chart_request *request, track_offers *offers)
{
    offer_kinds(request, offers);
    AUTO_FREE char *words = string_copy(request->tracks ?: "");
    for (char *rest = words, *word; (word = strsep(&rest, ", "));)
        if (*word)
            TRY(choose(request, offers, word));
    return NULL;
}
