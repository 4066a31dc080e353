// The traces on show, and what is kept between the page's requests. One thread uses it at a time.
#pragma once

#include "analyzer/compare/run.h"
#include "analyzer/threads/overview/thread_overview.h"
#include "base/buffer.h"
#include "base/flags.h"
#include "views/tracks/palette.h"

enum {
    CACHED_RESULTS = 32,
    MOST_CACHED_BYTES = 96 << 20,  // of the latest result
    MOST_EARLIER_BYTES = 24 << 20, // of the others together
};

// The server's processes each have their own cache of a trace's rows. Each gets this part of CCVIZ_MEMORY.
enum memory_share {
    SHARE_OF_QUERY = 2,
    SHARE_OF_OVERVIEW = 3,
    SHARE_AT_REST = 8,
};

struct drain;

// Fill in the traces and the folders, then start it.
struct viewer {
    // Before and after, with the command line's selections. The page picks other threads and moves the range.
    struct compared_trace traces[2];
    size_t trace_count;
    struct text_list source_directories;
    const struct arguments *given; // the command line, so that the page can say what it selected; may be NULL

    struct thread_overview *overviews[2]; // by trace; the server's, of large ones
    struct drain *drain;                  // takes a long file in pieces; may be NULL
    size_t whole_budget_bytes;
    struct palette palettes[2][2]; // by dark, then by trace
    size_t most_tree_rows;         // a larger call tree leaves out its smallest branches
    size_t most_rows;              // as a question's. Only a report sets it
    // The latest first. Scrolling a table or opening a branch then runs no query.
    struct cached_result {
        char *key;
        struct result *result;
        size_t size_bytes;
        struct table *sorted; // the one of its tables that is not in the query's order, or NULL
        char *order;
        struct row *unsorted_rows;
    } cache[CACHED_RESULTS];
    struct thread_rows *shared_rows; // while a report asks for one chart in both themes; else NULL
    struct kept_sums *kept_sums[2];  // by trace; only in the server's workers, which share them
};

void viewer_start(struct viewer *viewer);
void viewer_take_share(struct viewer *viewer, enum memory_share share);
void viewer_free(struct viewer *viewer); // accepts all zeros

#define AUTO_VIEWER AUTO(viewer_free)

// An entry lasts until the next call of either.
struct cached_result *viewer_recall(struct viewer *viewer, const char *key); // NULL where it is not kept
struct cached_result *viewer_remember(struct viewer *viewer, const char *key,
                                      struct result *result); // takes it over
void viewer_forget(struct viewer *viewer);

// Between requests: drops the results that take the cache past its bounds, and says whether there were any.
bool viewer_trim(struct viewer *viewer);
