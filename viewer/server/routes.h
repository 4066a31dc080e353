// From an address to its response, with no socket in between: the server, the report and the fuzzer all ask
// here.
#pragma once

#include "viewer/server/viewer.h"

struct response {
    unsigned status; // of HTTP
    const char *content_type;
    struct buffer body;
};

void response_free(struct response *response);

#define AUTO_RESPONSE AUTO(response_free)

// `address` counts from the page's own: "", "main.js", "api/table?view=legend".
struct response route(struct viewer *viewer, const char *address);

struct visit {
    const char *method;
    const char *host;   // the header; NULL where there is none
    const char *target; // "/TOKEN/api/table?view=legend", still escaped
};

// The same for a visitor, who must only read, call this machine by a loopback name, and know the token.
struct response route_visit(struct viewer *viewer, const char *token, struct visit visit);
