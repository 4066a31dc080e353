// Asks what the page would ask, and packs the answers into it.
#include "viewer/report/report.h"

#include "viewer/report/report_page.h"
#include "viewer/server/json.h"
#include "viewer/server/routes.h"

#include <inttypes.h>
#include <microhttpd.h>
#include <zlib.h>

enum {
    FULL_COLUMNS = 1200,
    FULL_ROWS = 4096,
    FULL_THREAD_LANES = 128,
    FULL_LANE_COLUMNS = 1 << 18,
    MOST_UNPACKED_BYTES = 32 << 20, // of one answer, which a browser has to parse
    COARSEST = 12,                  // halvings of the detail
};

enum varies_by {
    BY_THEME = 1,
    BY_FOLDING = 2,
};

// Each item may take its weight's share of the room that is left, so the small ones come first. Where two fit
// one of the page's requests, it takes the first.
struct item {
    const char *route, *query;
    unsigned weight, varies_by;
    bool of_both_traces;
};

static const struct item items[] = {
    {"table", "view=compare&table=threads", 1, BY_THEME, true},
    {"table", "view=compare&table=unmatched", 1, 0, true},
    {"table", "view=compare&table=functions", 1, 0, true},
    {"table", "view=compare", 1, 0, true},
    {"tracks", "view=summary", 1},
    {"table", "view=insights", 1},
    {"table", "view=summary&table=hot_path", 1, BY_FOLDING},
    {"table", "view=summary", 1},
    {"table", "view=matrix", 1},
    {"table", "view=functions", 2},
    {"table", "view=calltree", 3, BY_FOLDING},
    {"flame", "view=flame", 3, BY_THEME | BY_FOLDING},
    {"table", "view=residency", 1, BY_THEME},
    {"table", "view=distance", 1, BY_THEME},
    {"table", "view=legend", 3, BY_THEME},
    {"table", "view=threads", 2, BY_THEME},
    {"tracks", "view=threads", 2, BY_THEME},
    {"tracks", "view=cores", 12, BY_THEME},
};

static bool is_wanted(const struct viewer *viewer, const struct item *item)
{
    return !item->of_both_traces || viewer->trace_count == 2;
}

// The parameters that the page's own need not match: how much to give, and of which range.
static char *extent_of(const struct viewer *viewer, const struct item *item, unsigned coarseness)
{
    const struct selection *first = viewer->traces[0].selection,
                           *last = viewer->traces[viewer->trace_count - 1].selection;
    unsigned count = FULL_ROWS >> coarseness, columns = FULL_COLUMNS >> coarseness;
    if (strcmp(item->query, "view=cores") == 0) {
        count = MAX(MAX(core_set_count(&first->cores), core_set_count(&last->cores)), 1);
        columns = MIN(FULL_COLUMNS, FULL_LANE_COLUMNS / count) >> coarseness;
    } else if (strcmp(item->route, "tracks") == 0) {
        count = FULL_THREAD_LANES >> (coarseness + 1) / 2;
        columns = FULL_COLUMNS >> coarseness / 2;
    }
    struct buffer extent = {0};
    buffer_printf(&extent, "count=%u&columns=%u&unfold=1", count, MAX(columns, 1));
    // A comparison keeps each trace's own range; the rest share one axis.
    if (!item->of_both_traces)
        buffer_printf(&extent, "&start=%" PRId64 "&end=%" PRId64, MIN(first->start_ns, last->start_ns),
                      MAX(first->end_ns, last->end_ns));
    return buffer_steal(&extent);
}

// One line: the route, the parameters to match, and the answer, deflated and in base 64.
static void add_line(struct buffer *lines, const char *name, const char *query, const struct buffer *answer)
{
    uLongf size = compressBound(answer->size);
    AUTO_FREE Bytef *packed = allocate(size, 1);
    if (compress2(packed, &size, (const Bytef *)answer->bytes, answer->size, Z_BEST_SPEED) != Z_OK)
        out_of_memory();
    buffer_printf(lines, "%s %s ", name, query);
    add_base64(lines, packed, size);
    buffer_text(lines, "\n");
}

static char *query_of(const struct item *item, unsigned trace, unsigned variant)
{
    struct buffer query = {0};
    buffer_printf(&query, "%s&trace=%u", item->query, trace);
    if (item->varies_by & BY_THEME)
        buffer_printf(&query, "&dark=%u", variant & BY_THEME);
    if (item->varies_by & BY_FOLDING)
        buffer_printf(&query, "&external=%u", variant / BY_FOLDING);
    return buffer_steal(&query);
}

// Stops as soon as its variants cannot all fit, and `excess` then says how many times too large they are.
static struct ccviz_error *try_item(struct viewer *viewer, const struct item *item, unsigned coarseness,
                                    size_t room, struct buffer *lines, double *excess)
{
    AUTO_FREE char *extent = extent_of(viewer, item, coarseness);
    unsigned traces = item->of_both_traces ? 1 : viewer->trace_count, done = 0;
    unsigned answers = traces << __builtin_popcount(item->varies_by);
    viewer->most_tree_rows = FULL_ROWS >> coarseness;
    if (strcmp(item->query, "view=calltree") == 0)
        viewer_forget(viewer);
    for (unsigned trace = 0; trace < traces; trace++) {
        for (unsigned variant = 0; variant <= item->varies_by; variant++) {
            if (variant & ~item->varies_by)
                continue;
            AUTO_FREE char *query = query_of(item, trace, variant);
            AUTO_FREE char *address = string_format("api/%s?%s&%s", item->route, query, extent);
            AUTO_RESPONSE struct response response = route(viewer, address);
            if (response.status != MHD_HTTP_OK)
                return error_new("%s: %s", address, buffer_string(&response.body));
            add_line(lines, item->route, query, &response.body);
            done++;
            *excess = MAX((double)lines->size / done * answers / (double)room,
                          (double)response.body.size / MOST_UNPACKED_BYTES);
            if (*excess > 1)
                return NULL;
        }
    }
    return NULL;
}

// An item that never fits is left out, and the page says so in its place.
static struct ccviz_error *add_item(struct viewer *viewer, const struct item *item, size_t room,
                                    struct buffer *answers)
{
    for (unsigned coarseness = 0; coarseness <= COARSEST;) {
        AUTO_BUFFER struct buffer lines = {0};
        double excess = 0;
        TRY(try_item(viewer, item, coarseness, room, &lines, &excess));
        if (excess <= 1) {
            buffer_add(answers, lines.bytes, lines.size);
            break;
        }
        coarseness += excess > 4 ? 2 : 1;
    }
    return NULL;
}

struct ccviz_error *report_write(struct viewer *viewer, size_t most_bytes, struct buffer *html)
{
    AUTO_BUFFER struct buffer answers = {0}, bare_page = {0};
    AUTO_RESPONSE struct response traces = route(viewer, "api/trace");
    add_line(&answers, "trace", "", &traces.body);
    report_page_write(&bare_page, "");

    size_t weight_left = 0;
    for (const struct item *item = items; item < items + COUNT_OF(items); item++)
        weight_left += is_wanted(viewer, item) ? item->weight : 0;
    for (const struct item *item = items; item < items + COUNT_OF(items); item++) {
        if (!is_wanted(viewer, item))
            continue;
        size_t room = most_bytes - bare_page.size - answers.size;
        TRY(add_item(viewer, item, room / weight_left * item->weight, &answers));
        weight_left -= item->weight;
    }
    report_page_write(html, buffer_string(&answers));
    return NULL;
}
