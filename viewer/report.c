// Asks what the page would ask, and packs the answers into it.
#include "viewer/report.h"

#include "viewer/json.h"
#include "viewer/report_page.h"
#include "viewer/routes.h"

#include <inttypes.h>
#include <microhttpd.h>
#include <zlib.h>

enum {
    FULL_COLUMNS = 1200,
    FULL_ROWS = 4096,
    FULL_THREAD_LANES = 128,
    FULL_LANE_COLUMNS = 1 << 19,
    MOST_UNPACKED_BYTES = 64 << 20, // that a browser should have to parse
    COARSEST = 12,                  // halvings of the detail
};

enum varies_by {
    BY_THEME = 1,
    BY_FOLDING = 2,
};

// Where two fit a request, the page takes the first.
static const struct item {
    const char *route, *query;
    unsigned varies_by;
} trace_items[] =
    {
        {"chart", "view=cores", BY_THEME},
        {"chart", "view=threads", BY_THEME},
        {"table", "view=threads", BY_THEME},
        {"chart", "view=summary"},
        {"table", "view=legend", BY_THEME},
        {"table", "view=distance", BY_THEME},
        {"table", "view=matrix"},
        {"table", "view=residency", BY_THEME},
        {"table", "view=insights"},
        {"table", "view=summary&table=hot_path", BY_FOLDING},
        {"table", "view=summary"},
        {"table", "view=functions"},
        {"table", "view=calltree", BY_FOLDING},
        {"flame", "view=flame", BY_THEME | BY_FOLDING},
},
  comparison_items[] = {
      {"table", "view=compare&table=threads", BY_THEME},
      {"table", "view=compare&table=unmatched"},
      {"table", "view=compare&table=functions"},
      {"table", "view=compare"},
};

struct packer {
    struct viewer *viewer;
    unsigned coarseness;
    struct buffer json;
};

// The parameters that the page's own need not match: how much to give, and of which range.
static char *extent_of(const struct packer *packer, const struct item *item)
{
    const struct viewer *viewer = packer->viewer;
    const struct selection *first = viewer->traces[0].selection,
                           *last = viewer->traces[viewer->trace_count - 1].selection;
    unsigned count = FULL_ROWS >> packer->coarseness, columns = FULL_COLUMNS;
    if (strcmp(item->route, "chart") == 0) {
        unsigned cores = MAX(core_set_count(&first->cores), core_set_count(&last->cores));
        unsigned threads = FULL_THREAD_LANES >> packer->coarseness / 2;
        count = MAX(strcmp(item->query, "view=cores") ? threads : cores, 1);
        columns = MIN(columns, FULL_LANE_COLUMNS / count);
    }
    return string_format("start=%" PRId64 "&end=%" PRId64 "&count=%u&columns=%u&unfold=1", first->start_ns,
                         MAX(first->end_ns, last->end_ns), count,
                         MAX(columns >> (packer->coarseness + 1) / 2, 1));
}

static struct ccviz_error *pack_answer(struct packer *packer, const char *name, const char *query,
                                       const char *extent)
{
    AUTO_FREE char *address = string_format("api/%s?%s%s%s", name, query, *query ? "&" : "", extent);
    AUTO_RESPONSE struct response response = route(packer->viewer, address);
    if (response.status != MHD_HTTP_OK)
        return error_new("%s: %s", address, buffer_string(&response.body));
    buffer_printf(&packer->json,
                  "%c{\"route\":\"%s\",\"query\":\"%s\",\"answer\":", packer->json.size ? ',' : '[', name,
                  query);
    buffer_add(&packer->json, response.body.bytes, response.body.size);
    buffer_text(&packer->json, "}");
    return NULL;
}

static struct ccviz_error *pack_item(struct packer *packer, const struct item *item, const char *whose)
{
    static const char *const themes[] = {"&dark=0", "&dark=1"}, *const foldings[] = {"&external=0",
                                                                                     "&external=1"};
    AUTO_FREE char *extent = extent_of(packer, item);
    for (unsigned variant = 0; variant <= item->varies_by; variant++) {
        if (variant & ~item->varies_by)
            continue;
        AUTO_FREE char *query = string_format(
            "%s%s%s%s", item->query, whose, item->varies_by & BY_THEME ? themes[variant & BY_THEME] : "",
            item->varies_by & BY_FOLDING ? foldings[variant / BY_FOLDING] : "");
        TRY(pack_answer(packer, item->route, query, extent));
    }
    return NULL;
}

static struct ccviz_error *pack_all(struct packer *packer)
{
    struct viewer *viewer = packer->viewer;
    viewer_forget(viewer);
    viewer->most_tree_rows = FULL_ROWS >> packer->coarseness;
    TRY(pack_answer(packer, "trace", "", ""));
    for (size_t trace = 0; trace < viewer->trace_count; trace++)
        for (size_t i = 0; i < COUNT_OF(trace_items); i++)
            TRY(pack_item(packer, &trace_items[i], trace ? "&trace=1" : "&trace=0"));
    for (size_t i = 0; viewer->trace_count == 2 && i < COUNT_OF(comparison_items); i++)
        TRY(pack_item(packer, &comparison_items[i], ""));
    buffer_text(&packer->json, "]");
    return NULL;
}

static void add_deflated_base64(struct buffer *out, const struct buffer *plain)
{
    uLongf size = compressBound(plain->size);
    AUTO_FREE Bytef *packed = allocate(size, 1);
    if (compress(packed, &size, (const Bytef *)plain->bytes, plain->size) != Z_OK)
        out_of_memory();
    add_base64(out, packed, size);
}

struct ccviz_error *report_write(struct viewer *viewer, struct buffer *html)
{
    for (unsigned coarseness = 0; coarseness <= COARSEST; coarseness++) {
        struct packer packer = {viewer, coarseness};
        AUTO_ERROR struct ccviz_error *error = pack_all(&packer);
        AUTO_BUFFER struct buffer json = packer.json, answers = {0};
        if (error)
            return STEAL(error);
        if (json.size > MOST_UNPACKED_BYTES)
            continue;
        add_deflated_base64(&answers, &json);
        buffer_clear(html);
        report_page_write(html, buffer_string(&answers));
        if (html->size <= MOST_REPORT_BYTES)
            return NULL;
    }
    return error_new("the report does not fit in 5 MB; select fewer cores with --core");
}
