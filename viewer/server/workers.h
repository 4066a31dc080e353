// The processes that run the viewer's queries. Each is a fork that shares the loaded traces, so queries run
// side by side with no lock in the analyzer, one whose client has gone is simply ended, and one that runs out
// of memory takes nothing with it.
#pragma once

#include "viewer/server/routes.h"

#include <pthread.h>

enum {
    MOST_WORKERS = 16,
    MOST_IDLE_WORKERS = 4, // each keeps its cache of results
};

struct workers {
    int forker[2]; // a worker's socket goes in at 0, and the process that forks workers takes it out at 1
    pthread_mutex_t lock;
    pthread_cond_t one_finished;
    size_t busy_count, idle_count;
    struct idle_worker {
        int socket;
        uint64_t last_view;    // a hash. The next request for that view likely finds its result cached there
    } idle[MOST_IDLE_WORKERS]; // the longest idle first
};

// Requests may come at once, and wait until the workers are started.
MUST_CHECK struct ccviz_error *workers_init(struct workers *workers);
MUST_CHECK struct ccviz_error *workers_start(struct workers *workers, struct viewer *viewer);
void workers_stop(struct workers *workers); // once no request is under way

// As route(), from any thread. It gives up, and ends the query, when the `client` socket hangs up.
// A long file comes in pieces: then the response has no body, and `long_one` is set.
struct reply;
struct response workers_route(struct workers *workers, const char *address, int client,
                              struct reply **long_one);

ssize_t reply_read(struct reply *reply, char *bytes, size_t most); // 0 at its end; -1 where it broke off
void reply_free(struct reply *reply);
