// Making and passing on errors. A message names the file, the cause and the remedy, with no final full stop.
#pragma once

#include "base/memory.h"

#include <ccviz/error.h>

struct ccviz_error {
    char *message;
    bool is_usage; // the request was wrong, not the input or the machine
};

// Returns from the caller if the call failed.
#define TRY(call)                              \
    do {                                       \
        struct ccviz_error *failure_ = (call); \
        if (failure_)                          \
            return failure_;                   \
    } while (0)

#define AUTO_ERROR AUTO(error_release)

MUST_CHECK NEVER_NULL struct ccviz_error *error_new(const char *format, ...) PRINTF_LIKE(1, 2);
MUST_CHECK NEVER_NULL struct ccviz_error *error_usage(const char *format, ...) PRINTF_LIKE(1, 2);

// "<message>: <what errno now means>"
MUST_CHECK NEVER_NULL struct ccviz_error *error_errno(const char *format, ...) PRINTF_LIKE(1, 2);

// "<context>: <the error's message>". NULL stays NULL.
MUST_CHECK struct ccviz_error *error_within(struct ccviz_error *error, const char *format, ...)
    PRINTF_LIKE(2, 3);

void error_release(struct ccviz_error **error);
