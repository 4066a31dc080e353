// What the page asks for: the parameters of every route, each within its bounds.
#pragma once

#include "base/flags.h"

enum {
    MOST_QUERY_BYTES = 256 << 10,
    MOST_COLUMNS = 4096,
    MOST_ROWS = 1 << 16,
    NOT_GIVEN = -1,
};

struct id_run {
    uint32_t first, last;
};

// Written "5,7-9", in rising order.
typedef ARRAY(struct id_run) id_list;

bool id_list_has(const id_list *list, uint32_t id);

// A text that was not given is "". docs/viewer.md says what each parameter means.
struct request {
    const char *view, *table, *sort, *search, *format, *tracks, *track, *shown;
    int64_t trace, dark, external, unfold, bare; // 0 or 1
    int64_t first, count, columns, root;         // 0 unless given
    int64_t start, end;                          // these and the next are NOT_GIVEN unless given
    int64_t core, thread, state, band, track_id, function, hot, find, node;
    id_list threads, also, open, guests;
    struct arguments options; // the view's flags, written as on the command line: --depth=2
    char *storage;
};

// `query` is what follows the ? of an address. Free the request whether or not this fails.
MUST_CHECK struct ccviz_error *request_parse(struct request *request, const char *query);
void request_free(struct request *request);

#define AUTO_REQUEST AUTO(request_free)
