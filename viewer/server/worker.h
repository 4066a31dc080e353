// The life of one worker, and what it and the server say to each other.
#pragma once

#include "viewer/server/routes.h"

// A request is its size and then its address. A response is one or more pieces: this, and then so much of its
// body.
struct response_head {
    unsigned status;
    const char *content_type; // a constant, which has the same address in a fork
    size_t size;
    bool has_more;
};

// Answers the requests on the socket. The process ends when the socket closes, in mid-query too.
_Noreturn void worker_serve(struct viewer *viewer, int socket);
