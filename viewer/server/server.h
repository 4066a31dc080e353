// The viewer's HTTP server, on the loopback address. It may start before its traces are open: it then serves
// the page and says how far the reading is, and the other requests wait.
#pragma once

#include "viewer/server/workers.h"

#include <stdatomic.h>

enum {
    TOKEN_BYTES = 16
};

struct server {
    int listener;
    struct MHD_Daemon *daemon;
    struct workers workers;
    uint16_t port;
    char token[2 * TOKEN_BYTES + 1];
    _Atomic(const char *) doing; // a constant, while the traces are being opened
    atomic_uint percent;
    struct thread_overview *overviews[2]; // once they are
};

// Port 0 takes a free one. Stop it whether or not this fails; it must not move until then.
MUST_CHECK struct ccviz_error *server_listen(struct server *server, uint16_t port);
MUST_CHECK struct ccviz_error *server_start(struct server *server); // does nothing the second time
MUST_CHECK struct ccviz_error *server_show(struct server *server, struct viewer *viewer); // and starts it
void server_stop(struct server *server);

#define AUTO_SERVER AUTO(server_stop)
