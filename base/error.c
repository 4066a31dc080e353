// Making and passing on errors.
#include "base/error.h"

#include <errno.h>
#include <string.h>

static struct ccviz_error *error_owning(char *message, bool is_usage)
{
    struct ccviz_error *error = allocate(1, sizeof *error);
    *error = (struct ccviz_error){message, is_usage};
    return error;
}

struct ccviz_error *error_new(const char *format, ...)
{
    return error_owning(FORMATTED(format), false);
}

struct ccviz_error *error_usage(const char *format, ...)
{
    return error_owning(FORMATTED(format), true);
}

struct ccviz_error *error_errno(const char *format, ...)
{
    const char *cause = strerror(errno);
    AUTO_FREE char *what = FORMATTED(format);
    return error_new("%s: %s", what, cause);
}

struct ccviz_error *error_within(struct ccviz_error *error, const char *format, ...)
{
    if (!error)
        return NULL;
    AUTO_FREE char *context = FORMATTED(format);
    AUTO_FREE char *inner = error->message;
    error->message = string_format("%s: %s", context, inner);
    return error;
}

const char *ccviz_error_message(const struct ccviz_error *error)
{
    return error->message;
}

void ccviz_error_free(struct ccviz_error *error)
{
    if (error)
        free(error->message);
    free(error);
}

void error_release(struct ccviz_error **error)
{
    ccviz_error_free(STEAL(*error));
}
