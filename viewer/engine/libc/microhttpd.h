// What the routes use of libmicrohttpd.
#pragma once

#include <stddef.h>

enum {
    MHD_HTTP_OK = 200,
    MHD_HTTP_BAD_REQUEST = 400,
    MHD_HTTP_FORBIDDEN = 403,
    MHD_HTTP_NOT_FOUND = 404,
    MHD_HTTP_METHOD_NOT_ALLOWED = 405,
};

size_t MHD_http_unescape(char *text);
