// The time range that --zoom words.
#include "analyzer/model/zoom.h"

#include "analyzer/model/cursors.h"
#include "base/text.h"
#include "base/units.h"

#define MARK_PREFIX "mark:"
#define OPEN INT64_MIN

struct edge {
    bool given;
    struct decimal number;
    int64_t unit_ns;
};

static struct edge take_edge(const char **at)
{
    struct edge edge = {0};
    *at += strspn(*at, " ");
    edge.given = take_decimal(at, &edge.number);
    edge.unit_ns = edge.given ? take_time_unit(at) : 0;
    *at += strspn(*at, " ");
    return edge;
}

static bool take_dash(const char **at)
{
    size_t length = starts_with(*at, "-")   ? 1
                    : starts_with(*at, "–") ? strlen("–")
                                            : 0; // as ccviz prints a range
    *at += length;
    return length;
}

static struct ccviz_error *parse_range(const char *text, struct interval *range)
{
    const char *at = text;
    struct edge start = take_edge(&at);
    bool has_dash = take_dash(&at);
    struct edge end = take_edge(&at);
    *range = (struct interval){OPEN, OPEN};
    if (!has_dash || *at || (!start.given && !end.given))
        return error_usage(
            "--zoom '%s' is not a time range: write 2.0-3.5s, 200-350ms, 1.5s-1800ms, 2s- (to the end), "
            "-500ms (from the start) or mark:NAME; a bare number is seconds",
            text);
    if ((start.given && !decimal_scale(start.number, start.unit_ns ?: end.unit_ns ?: NS_PER_S, &range->start_ns)) ||
        (end.given && !decimal_scale(end.number, end.unit_ns ?: NS_PER_S, &range->end_ns)))
        return error_usage("--zoom '%s' has a time too large for any trace", text);
    if (start.given && end.given && range->end_ns <= range->start_ns)
        return error_usage("--zoom '%s' runs from %s to %s: its end must come after its start", text,
                           format_seconds(range->start_ns).text, format_seconds(range->end_ns).text);
    return NULL;
}

struct ccviz_error *zoom_check(const char *text)
{
    return starts_with(text, MARK_PREFIX) ? NULL : parse_range(text, &(struct interval){0});
}

enum {
    SLOWEST = -1
};

static struct zoomed_span nth_span(const struct model *model, const char *name, int64_t nth)
{
    struct zoomed_span found = {0};
    each_row (mark, marks_in(model, ALL_TIME)) {
        if (!mark->is_span || strcmp(model_text(model, mark->name), name) != 0)
            continue;
        found.count++;
        bool longest = !found.nth || mark->end_ns - mark->start_ns > found.mark.end_ns - found.mark.start_ns;
        if (nth == SLOWEST ? longest : (int64_t)found.count == nth) {
            found.mark = *mark;
            found.nth = found.count;
        }
    }
    return found.nth ? found : (struct zoomed_span){0};
}

struct zoomed_span zoom_span(const struct model *model, const char *text)
{
    if (!starts_with(text, MARK_PREFIX))
        return (struct zoomed_span){0};
    const char *name = text + strlen(MARK_PREFIX), *hash = strrchr(name, '#');
    struct zoomed_span first = nth_span(model, name, 1);
    first.by_default = true;
    if (first.nth || !hash)
        return first;
    AUTO_FREE char *stem = string_copy_part(name, hash - name);
    int64_t nth = SLOWEST;
    AUTO_ERROR struct ccviz_error *error =
        strcmp(hash + 1, "slowest") == 0 ? NULL : parse_integer(hash + 1, 1, INT32_MAX, &nth);
    return error ? (struct zoomed_span){0} : nth_span(model, stem, nth);
}

static struct ccviz_error *no_such_span(const struct model *model, const char *name)
{
    enum {
        MOST_NAMED = 10
    };
    AUTO_BUFFER struct buffer names = {0};
    AUTO(map_free) struct map seen = {0};
    each_row (mark, marks_in(model, ALL_TIME)) {
        if (mark->is_span && seen.count < MOST_NAMED && map_get(&seen, mark->name) == MAP_ABSENT) {
            buffer_printf(&names, "%s%s", seen.count ? ", " : "", model_text(model, mark->name));
            map_put(&seen, mark->name, 0);
        }
    }
    if (!seen.count)
        return error_new("%s has no marked spans, so none is '%s'; a program notes them with <ccviz/marks.h>",
                         model->name, name);
    return error_new(
        "%s has no span '%s'; it has %s. NAME#2 is the second of a name, NAME#slowest the longest",
        model->name, name, names.bytes);
}

static struct ccviz_error *resolve_mark(const struct model *model, const char *text, struct interval *range)
{
    struct zoomed_span span = zoom_span(model, text);
    if (!span.nth)
        return no_such_span(model, text + strlen(MARK_PREFIX));
    *range = (struct interval){span.mark.start_ns, MAX(span.mark.end_ns, span.mark.start_ns + 1)};
    return NULL;
}

struct ccviz_error *zoom_resolve(const struct model *model, const char *text, bool absolute,
                                 struct interval *range)
{
    if (model->facts.sampling.untimed && !model->switch_count)
        return error_new("%s has no times, so it cannot be zoomed; leave out --zoom", model->name);
    if (starts_with(text, MARK_PREFIX))
        return resolve_mark(model, text, range);
    TRY(parse_range(text, range));
    int64_t clock_zero_ns = CLAMP_TO(model->facts.span.first_ns, -INT64_MAX / 4, INT64_MAX / 2),
            zero_ns = absolute ? clock_zero_ns : 0;
    range->start_ns = range->start_ns == OPEN ? 0 : MAX(range->start_ns - zero_ns, 0);
    range->end_ns = range->end_ns == OPEN ? model->end_ns + 1 : range->end_ns - zero_ns;
    if (range->start_ns <= model->end_ns && range->end_ns > 0)
        return NULL;
    bool fits_clock =
        !absolute && range->start_ns >= clock_zero_ns && range->start_ns <= clock_zero_ns + model->end_ns;
    return error_new("--zoom '%s' is outside %s, which spans %s-%s%s", text, model->name,
                     format_seconds(zero_ns).text, format_seconds(zero_ns + model->end_ns).text,
                     fits_clock ? "; add --absolute for times on the trace's own clock" : "");
}
