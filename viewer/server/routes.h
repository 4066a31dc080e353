// From an address to its response, with no socket in between: the server, the report and the fuzzer all ask
// here.
#pragma once

#include "viewer/server/viewer.h"

struct response {
    unsigned status; // of HTTP
    const char *content_type;
    struct buffer body;
};

struct response response_refusal(unsigned status, const char *message);
void response_free(struct response *response);

#define AUTO_RESPONSE AUTO(response_free)

// `address` counts from the page's own: "", "main.js", "api/table?view=legend". The page's files need no
// viewer.
struct response route(struct viewer *viewer, const char *address);

struct visit {
    const char *method;
    const char *host;   // the header; NULL where there is none
    const char *target; // "/TOKEN/api/table?view=legend", still escaped
};

// A visitor must only read, call this machine by a loopback name, and know the token. Gives the address to
// route, or NULL and the refusal.
const char *visit_admit(const char *token, struct visit visit, struct response *refusal);
