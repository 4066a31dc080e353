// Parses a request's query.
#include "viewer/server/request.h"

#include "base/bounds.h"
#include "base/text.h"
#include "base/units.h"

#include <microhttpd.h>

#define LATEST_NS (INT64_C(1) << 53) // the page's numbers are exact up to here

enum {
    MOST_TEXT_BYTES = 1024
};

struct parameter {
    const char *name;
    size_t offset;
    enum {
        PARAMETER_TEXT,
        PARAMETER_LIST,
        PARAMETER_NUMBER,
    } kind;
    int64_t most, usual;
};

#define FIELD(name) #name, offsetof(struct request, name)

static const struct parameter parameters[] = {
    {FIELD(view), PARAMETER_TEXT},
    {FIELD(table), PARAMETER_TEXT},
    {FIELD(sort), PARAMETER_TEXT},
    {FIELD(search), PARAMETER_TEXT},
    {FIELD(format), PARAMETER_TEXT},
    {FIELD(tracks), PARAMETER_TEXT},
    {FIELD(track), PARAMETER_TEXT},
    {FIELD(shown), PARAMETER_TEXT},
    {FIELD(threads), PARAMETER_LIST},
    {FIELD(also), PARAMETER_LIST},
    {FIELD(open), PARAMETER_LIST},
    {FIELD(guests), PARAMETER_LIST},
    {FIELD(trace), PARAMETER_NUMBER, 1},
    {FIELD(dark), PARAMETER_NUMBER, 1},
    {FIELD(external), PARAMETER_NUMBER, 1},
    {FIELD(unfold), PARAMETER_NUMBER, 1},
    {FIELD(bare), PARAMETER_NUMBER, 1},
    {FIELD(first), PARAMETER_NUMBER, UINT32_MAX},
    {FIELD(count), PARAMETER_NUMBER, MOST_ROWS},
    {FIELD(columns), PARAMETER_NUMBER, MOST_COLUMNS},
    {FIELD(root), PARAMETER_NUMBER, UINT32_MAX},
    {FIELD(start), PARAMETER_NUMBER, LATEST_NS, NOT_GIVEN},
    {FIELD(end), PARAMETER_NUMBER, LATEST_NS, NOT_GIVEN},
    {FIELD(core), PARAMETER_NUMBER, MAX_CORES - 1, NOT_GIVEN},
    {FIELD(thread), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
    {FIELD(state), PARAMETER_NUMBER, UINT8_MAX, NOT_GIVEN},
    {FIELD(band), PARAMETER_NUMBER, UINT8_MAX, NOT_GIVEN},
    {FIELD(track_id), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
    {FIELD(function), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
    {FIELD(hot), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
    {FIELD(node), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
    {FIELD(find), PARAMETER_NUMBER, UINT32_MAX, NOT_GIVEN},
};

bool id_list_has(const id_list *list, uint32_t id)
{
    size_t run = first_at_least(list->items, list->count, last, id);
    return run < list->count && list->items[run].first <= id;
}

static struct ccviz_error *parse_list(char *text, id_list *list)
{
    int64_t least = 0, first, last;
    list->count = 0;
    for (char *rest = *text ? text : NULL, *run; (run = strsep(&rest, ","));) {
        const char *from = strsep(&run, "-");
        TRY(parse_integer(from, least, UINT32_MAX, &first));
        TRY(parse_integer(run ?: from, first, UINT32_MAX, &last));
        array_push(list, {first, last});
        least = last + 1;
    }
    return NULL;
}

static struct ccviz_error *set_parameter(struct request *request, const struct parameter *parameter,
                                         char *value)
{
    void *field = (char *)request + parameter->offset;
    if (parameter->kind == PARAMETER_LIST)
        return parse_list(value, field);
    if (strlen(value) > MOST_TEXT_BYTES)
        return error_usage("it is longer than %d bytes", MOST_TEXT_BYTES);
    if (parameter->kind == PARAMETER_NUMBER)
        return parse_integer(value, 0, parameter->most, field);
    *(const char **)field = value;
    return NULL;
}

static struct ccviz_error *parse_pair(struct request *request, char *pair)
{
    const char *name = strsep(&pair, "=");
    if (pair) {
        for (char *plus = pair; (plus = strchr(plus, '+'));)
            *plus = ' ';
        MHD_http_unescape(pair);
    }
    if (starts_with(name, "--")) {
        array_push(&request->options.flags, {name + 2, pair ?: ""});
        return NULL;
    }
    for (const struct parameter *each = parameters; pair && each < parameters + COUNT_OF(parameters);
         each++) {
        if (strcmp(name, each->name) == 0)
            return error_within(set_parameter(request, each, pair), "%s", name);
    }
    return error_usage("'%.40s' is no parameter with a value", name);
}

struct ccviz_error *request_parse(struct request *request, const char *query)
{
    *request = (struct request){0};
    for (const struct parameter *each = parameters; each < parameters + COUNT_OF(parameters); each++) {
        void *field = (char *)request + each->offset;
        if (each->kind == PARAMETER_TEXT)
            *(const char **)field = "";
        else if (each->kind == PARAMETER_NUMBER)
            *(int64_t *)field = each->usual;
    }
    if (strlen(query) > MOST_QUERY_BYTES)
        return error_usage("the request is longer than %d bytes; pick fewer threads", MOST_QUERY_BYTES);
    request->storage = string_copy(query);
    for (char *rest = *query ? request->storage : NULL, *pair; (pair = strsep(&rest, "&"));)
        TRY(parse_pair(request, pair));
    if ((request->start == NOT_GIVEN) != (request->end == NOT_GIVEN) ||
        (request->start != NOT_GIVEN && request->start >= request->end))
        return error_usage("a range needs a start and a later end");
    return NULL;
}

void request_free(struct request *request)
{
    array_free(&request->threads);
    array_free(&request->also);
    array_free(&request->open);
    array_free(&request->guests);
    arguments_free(&request->options);
    free(STEAL(request->storage));
}
