// Builds a chart's tracks from a trace: once, for pictures, the terminal and the browser alike.
#pragma once

#include "analyzer/model/selection.h"
#include "analyzer/threads/overview/chart_columns.h"
#include "render/track.h"
#include "views/tracks/palette.h"

enum chart_lanes {
    LANES_NONE = 1, // the header alone
    LANES_OF_CORES = 2,
    LANES_OF_THREADS = 4,
    LANES_OF_ACCOUNT = 8, // the threads that `why` goes through, unless the request lists others
    LANES_OF_PATH = 16,   // and likewise the critical path
};

struct chart_request {
    const struct model *model;
    const struct selection *selection;
    const struct palette *palette;
    const char *tracks;         // as --tracks takes them; NULL for the usual ones
    bool ignores_absent_tracks; // as when one list serves several charts

    enum chart_lanes lanes;
    const uint32_t *threads; // one for each of LANES_OF_THREADS, in order
    size_t thread_count, threads_left_out;
    bool ranks_threads;     // in place of that list: those of the Threads View's table, in its usual order
    const uint32_t *guests; // threads that get a lane at the end, where they have none
    size_t guest_count;
    size_t first_lane, most_lanes; // the window of them to build; SIZE_MAX for all

    bool lanes_only; // with no header

    struct interval axis; // where it is not the selection's range. It may reach beyond the trace
    size_t columns;
    const struct thread_overview *overview; // may be NULL
    struct thread_rows *shared_rows;        // with other charts; may be NULL
    size_t most_hovers;                     // in all lanes; 0 where the painter has no use for them
    bool wants_no_tooltips; // but most_hovers still bounds the spans, as in a picture that has them
};

// Fails where `tracks` names one that this chart cannot have. Free the chart either way.
MUST_CHECK struct ccviz_error *chart_build(const struct chart_request *request, struct chart *chart);

struct track_offer {
    const char *name, *title;
    bool is_usual, is_shown;
    bool is_event;  // a kind of kernel event, drawn as moments
    bool is_listed; // otherwise another track shows its events already
};

typedef ARRAY(struct track_offer) track_offers;

// The kinds of track that this chart can have, of this trace. Free them whether or not this fails.
MUST_CHECK struct ccviz_error *chart_offers(const struct chart_request *request, track_offers *offers);

// The names that the key and the viewer's cards share.
const char *occupant_title(uint32_t occupant);              // of one that is no thread
rgb state_color(const struct theme *theme, unsigned state); // one of the DETAILED_STATES
