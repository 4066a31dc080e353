// The viewer's HTTP server, on the loopback address. It answers on a thread of its own until it is stopped.
#pragma once

#include "viewer/server/viewer.h"

enum {
    TOKEN_BYTES = 16
};

struct server {
    struct viewer *viewer;
    struct MHD_Daemon *daemon;
    uint16_t port;
    char token[2 * TOKEN_BYTES + 1];
};

// Port 0 takes a free one. The server must not move while it runs.
MUST_CHECK struct ccviz_error *server_start(struct server *server, struct viewer *viewer, uint16_t port);
void server_stop(struct server *server); // accepts all zeros

#define AUTO_SERVER AUTO(server_stop)
