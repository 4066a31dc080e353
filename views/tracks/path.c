// The critical path, or a thread's account, laid over the lanes: a frame where the time goes, and an arrow
// where it passes from one lane to another.
#include "analyzer/waits/path.h"
#include "analyzer/waits/account.h"
#include "views/tracks/kinds.h"

enum {
    MOST_INVOLVED = 24,
    COLUMNS_FOR_AN_ARROW = 4,
};

static bool is_account(const struct chart_builder *builder)
{
    return builder->request->lanes == LANES_OF_ACCOUNT;
}

static struct ccviz_error *choose_trail(const struct chart_builder *builder, struct trail *trail)
{
    return trail_choose(builder->model, builder->request->selection, is_account(builder), trail);
}

struct involved {
    uint32_t thread, depth;
    int64_t ns;
};

static void count_segment(void *context, const struct segment *segment)
{
    struct involved *involved = (struct involved *)context + segment->thread;
    involved->depth = involved->ns ? MIN(involved->depth, segment->depth) : segment->depth;
    involved->ns += segment->end_ns - segment->start_ns;
}

// A thread in the middle of a chain is involved for as long as the time passes through it.
static void count_account_segment(void *context, const struct segment *segment, const struct link *links)
{
    count_segment(context, segment);
    for (uint32_t depth = 0; depth < segment->depth; depth++)
        count_segment(context, &(struct segment){segment->start_ns, segment->end_ns, links[depth].thread,
                                                 .depth = depth});
}

static int compare_longest_first(const void *left, const void *right)
{
    const struct involved *a = left, *b = right;
    return COMPARE(b->ns, a->ns) ?: COMPARE(a->thread, b->thread);
}

static int compare_nearest_first(const void *left, const void *right)
{
    return COMPARE(((const struct involved *)left)->depth, ((const struct involved *)right)->depth)
               ?: compare_longest_first(left, right);
}

struct ccviz_error *path_threads(const struct chart_builder *builder, thread_list *threads)
{
    struct trail trail;
    TRY(choose_trail(builder, &trail));
    size_t count = builder->model->threads.count, kept = 0;
    AUTO_FREE struct involved *involved = allocate(count, sizeof *involved);
    if (is_account(builder))
        account_visit(&builder->stack_kinds, trail, count_account_segment, involved);
    else
        path_visit(&builder->stack_kinds, trail, count_segment, involved);
    involved[trail.thread] = (struct involved){.ns = INT64_MAX};
    for (uint32_t thread = FIRST_THREAD; thread < count; thread++)
        if (involved[thread].ns)
            involved[kept++] = (struct involved){thread, involved[thread].depth, involved[thread].ns};
    qsort(involved, kept, sizeof *involved, compare_longest_first);
    kept = MIN(kept, MOST_INVOLVED);
    qsort(involved, kept, sizeof *involved, compare_nearest_first);
    for (size_t i = 0; i < kept; i++)
        array_push(threads, involved[i].thread);
    return NULL;
}

struct overlay {
    struct chart_builder *builder;
    bool *framed;    // by lane in sight, then by column
    bool *has_arrow; // by cell of columns
    struct segment last;
    int64_t total_ns, laneless_ns;
    bool thinned;
};

static uint32_t lane_of(const struct overlay *overlay, const struct segment *segment)
{
    bool of_cores = overlay->builder->request->lanes == LANES_OF_CORES;
    if (of_cores && segment->core == NO_CORE)
        return NO_LANE;
    return overlay->builder->lane_of[of_cores ? segment->core : segment->thread];
}

static void add_arrow(struct overlay *overlay, const struct segment *before, const struct segment *after)
{
    struct chart *chart = overlay->builder->chart;
    uint32_t from = lane_of(overlay, before), to = lane_of(overlay, after);
    if (from == to || from == NO_LANE || to == NO_LANE ||
        (is_account(overlay->builder) && !segment_hands_over(before, after)))
        return;
    bool *taken = &overlay->has_arrow[chart_columns_of(chart, after->start_ns, after->start_ns).from /
                                      COLUMNS_FOR_AN_ARROW];
    // A few may stand close together, as when one wake-up leads to the next.
    if (*taken && chart->arrows.count >= chart->columns / COLUMNS_FOR_AN_ARROW / 4) {
        overlay->thinned = true;
        return;
    }
    *taken = true;
    array_push(&chart->arrows, {before->end_ns, after->start_ns, from, to, overlay->builder->theme->text});
}

static void lay_segment(void *context, const struct segment *segment)
{
    struct overlay *overlay = context;
    const struct chart *chart = overlay->builder->chart;
    overlay->total_ns += segment->end_ns - segment->start_ns;
    if (overlay->builder->request->lanes == LANES_OF_CORES && segment->state != SEGMENT_RUNNING)
        return;
    uint32_t lane = lane_of(overlay, segment);
    if (lane == NO_LANE) {
        overlay->laneless_ns += segment->end_ns - segment->start_ns;
    } else if (lane - chart->first_lane < chart->lanes.count) {
        struct column_range columns = chart_columns_of(chart, segment->start_ns, segment->end_ns);
        memset(overlay->framed + (lane - chart->first_lane) * chart->columns + columns.from, true,
               columns.to - columns.from);
    }
    if (overlay->last.end_ns && is_account(overlay->builder))
        add_arrow(overlay, &overlay->last, segment);
    else if (overlay->last.end_ns) // a path is visited backward
        add_arrow(overlay, segment, &overlay->last);
    overlay->last = *segment;
}

static void lay_account_segment(void *context, const struct segment *segment, const struct link *links)
{
    (void)links;
    lay_segment(context, segment);
}

static void add_frames(const struct chart_builder *builder, struct track *lane, const bool *framed)
{
    const struct chart *chart = builder->chart;
    struct track *track = track_add(&lane->parts, builder->kind->name, TRACK_SPANS, builder->kind->title);
    track->is_overlay = true;
    for (size_t from = 0, to = 0; from < chart->columns; from = to + 1) {
        for (to = from; to < chart->columns && framed[to];)
            to++;
        if (to > from)
            array_push(&track->spans,
                       {chart_time_of(chart, from), chart_time_of(chart, to), .color = builder->theme->text});
    }
}

void add_path(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    struct trail trail;
    AUTO_ERROR struct ccviz_error *error = choose_trail(builder, &trail);
    if (error) {
        chart_add_note(chart, "No path is drawn: %s.", error->message);
        return;
    }
    AUTO_FREE bool *framed = allocate(chart->lanes.count, chart->columns);
    AUTO_FREE bool *has_arrow = allocate(chart->columns / COLUMNS_FOR_AN_ARROW + 1, sizeof(bool));
    struct overlay overlay = {builder, framed, has_arrow};
    if (is_account(builder))
        account_visit(&builder->stack_kinds, trail, lay_account_segment, &overlay);
    else
        path_visit(&builder->stack_kinds, trail, lay_segment, &overlay);
    for (size_t i = 0; i < chart->lanes.count; i++)
        add_frames(builder, &chart->lanes.items[i], framed + i * chart->columns);

    const char *name = thread_name(builder->model, trail.thread);
    const char *arrows = overlay.thinned ? "; zoom in for all its arrows" : "";
    if (is_account(builder))
        chart_add_note(chart, "Frames show where the time of %s went, and arrows who woke whom%s.", name,
                       arrows);
    else
        chart_add_note(chart, "Frames show %s critical path that ends on %s%s.",
                       builder->request->lanes == LANES_OF_CORES ? "what ran on the" : "the", name, arrows);
    double laneless = 100.0 * (double)overlay.laneless_ns / (double)MAX(overlay.total_ns, 1);
    if (laneless >= 0.5)
        chart_add_note(chart, "%.0f%% of it lies in lanes that are not shown.", laneless);
}
