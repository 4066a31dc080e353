// Interrupts inside each lane: they cover as much of a column as they took of its time.
#include "analyzer/events/interrupts.h"

#include "base/parallel.h"
#include "base/units.h"
#include "views/tracks/hovers.h"

enum {
    NARROWEST_LABEL = 34,
    NAMED_IN_A_HOVER = 3,
};

struct overlay {
    const struct chart_builder *builder;
    const struct interrupts *interrupts;
    struct track *track;
    uint32_t lane;      // its core or thread
    double *any, *hard; // by column
    size_t cell_width;  // of a hover, or 0
    size_t cells;
    ARRAY(int64_t) cell_ns; // by source, then by hover cell
};

static rgb interrupt_color(const struct theme *theme, bool is_soft)
{
    static const rgb colors[2][2] = {{0x16181d, 0xffffff}, {0xe616b0, 0xff5fd6}};
    return colors[is_soft][theme->dark];
}

static void add_piece(const struct overlay *overlay, const struct interrupt_piece *piece,
                      struct interval during)
{
    const struct chart_builder *builder = overlay->builder;
    bool is_soft = overlay->interrupts->sources.items[piece->source].kind == INTERRUPT_SOFT;
    int64_t start_ns = MAX(piece->start_ns, during.start_ns), end_ns = MIN(piece->end_ns, during.end_ns);
    struct column_range columns = {0};
    each_column_part (part, &builder->grid, start_ns, end_ns) {
        double share = (double)part.ns / (double)grid_column_ns(&builder->grid, part.column);
        overlay->any[part.column] += share;
        overlay->hard[part.column] += is_soft ? 0 : share;
        if (overlay->cell_width)
            overlay->cell_ns.items[piece->source * overlay->cells + part.column / overlay->cell_width] +=
                part.ns;
        columns = (struct column_range){columns.to ? columns.from : part.column, part.column + 1};
    }
    if (columns.to - columns.from >= NARROWEST_LABEL)
        array_push(&overlay->track->labels,
                   {columns.from, columns.to, piece->source,
                    rgb_text_on(interrupt_color(builder->theme, is_soft)),
                    string_copy(interrupt_name(overlay->interrupts, piece->source))});
}

static void add_core(const struct overlay *overlay, unsigned core, struct interval during)
{
    const interrupt_pieces *pieces = interrupts_of_core(overlay->interrupts, core);
    for (size_t i = first_at_least(pieces->items, pieces->count, end_ns, during.start_ns);
         i < pieces->count && pieces->items[i].start_ns < during.end_ns; i++)
        add_piece(overlay, &pieces->items[i], during);
}

// Takes the times of those that it names out of `ns`.
static char *describe_cell(const struct overlay *overlay, int64_t *ns, int64_t cell_ns)
{
    struct buffer tooltip = {0};
    for (size_t named = 0; named <= NAMED_IN_A_HOVER; named++) {
        size_t longest = 0;
        for (size_t source = 1; source < overlay->interrupts->sources.count; source++)
            longest = ns[source] > ns[longest] ? source : longest;
        if (!ns[longest])
            break;
        if (!named)
            tooltip_line(&tooltip, NULL, "Interrupts within %s", format_duration(cell_ns).text);
        if (named == NAMED_IN_A_HOVER)
            tooltip_line(&tooltip, NULL, "and others");
        else
            tooltip_line(&tooltip, interrupt_name(overlay->interrupts, longest), "%s, %.1f%%",
                         format_duration(ns[longest]).text, 100.0 * (double)ns[longest] / (double)cell_ns);
        ns[longest] = 0;
    }
    return tooltip.bytes;
}

static void add_hovers(const struct overlay *overlay)
{
    const struct column_grid *grid = &overlay->builder->grid;
    size_t sources = overlay->interrupts->sources.count;
    if (!sources)
        return;
    AUTO_FREE int64_t *ns = allocate(sources, sizeof *ns);
    for (size_t from = 0; overlay->cell_width && from < grid->columns; from += overlay->cell_width) {
        size_t to = MIN(from + overlay->cell_width, grid->columns);
        for (size_t source = 0; source < sources; source++)
            ns[source] = overlay->cell_ns.items[source * overlay->cells + from / overlay->cell_width];
        char *text = describe_cell(overlay, ns, MAX(grid->edges_ns[to] - grid->edges_ns[from], 1));
        if (text)
            array_push(&overlay->track->hovers, {from, to, .text = text});
    }
}

static struct overlay overlay_new(const struct chart_builder *builder, struct track *lane)
{
    struct overlay overlay = {builder, .lane = lane->id, .cell_width = 2 * hover_width(builder)};
    overlay.track = track_add(&lane->parts, builder->kind->name, TRACK_COUNTER, builder->kind->title);
    overlay.track->is_overlay = true;
    overlay.any = track_add_series(overlay.track, builder->chart, interrupt_color(builder->theme, true));
    overlay.hard = track_add_series(overlay.track, builder->chart, interrupt_color(builder->theme, false));
    overlay.cells = overlay.cell_width ? builder->chart->columns / overlay.cell_width + 1 : 0;
    return overlay;
}

struct job {
    const struct overlay *overlays;
    struct interval window;
};

static void fill_lane(void *context, size_t index)
{
    const struct job *job = context;
    const struct overlay *overlay = &job->overlays[index];
    if (overlay->builder->request->lanes == LANES_OF_CORES) {
        add_core(overlay, overlay->lane, job->window);
        return;
    }
    each_row (stay, thread_stays(overlay->builder->model, overlay->lane, job->window))
        add_core(overlay, stay->slice.core,
                 (struct interval){MAX(stay->slice.start_ns, job->window.start_ns),
                                   MIN(stay->slice.end_ns, job->window.end_ns)});
}

void add_interrupts(struct chart_builder *builder)
{
    if (!model_has_interrupts(builder->model))
        return;
    AUTO_ARRAY ARRAY(struct overlay) overlays = {0};
    array_each (lane, &builder->chart->lanes)
        array_push(&overlays, overlay_new(builder, lane));
    AUTO_INTERRUPT_READER struct interrupt_reader reader =
        interrupt_reader_open(builder->model, builder->range);
    while (interrupt_reader_next(&reader)) {
        array_each (overlay, &overlays) {
            overlay->interrupts = reader.interrupts;
            array_extend(&overlay->cell_ns,
                         overlay->cells * reader.interrupts->sources.count - overlay->cell_ns.count);
        }
        each_window (window, builder->model, reader.part)
            parallel_for(overlays.count, fill_lane, &(struct job){overlays.items, window});
    }
    array_each (overlay, &overlays) {
        overlay->interrupts = reader.interrupts;
        add_hovers(overlay);
        array_free(&overlay->cell_ns);
    }
    const struct model *model = builder->model;
    if (model_has_interrupts_of(model, INTERRUPT_DEVICE) || model_has_interrupts_of(model, INTERRUPT_VECTOR))
        chart_add_key(builder->chart, "Hard interrupt", interrupt_color(builder->theme, false), false);
    if (model_has_interrupts_of(model, INTERRUPT_SOFT))
        chart_add_key(builder->chart, "Soft interrupt", interrupt_color(builder->theme, true), false);
}
