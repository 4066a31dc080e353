// The Cores View's chart in coloured blocks.
#include "render/terminal/print_cores.h"

#include "base/text.h"
#include "render/pictures/lane_raster.h"
#include "render/pictures/timeline.h"

enum {
    MOST_LINES = 32, // beyond it, neighbouring cores share a line
    LABEL_COLUMNS = 14,
    UNITS_PER_COLUMN = 7, // as timeline_ticks reckons a letter
};

static void print_block(struct buffer *out, const share_array *shares, const struct selection *selection,
                        const struct palette *palette, bool color)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄",
                                         "▅", "▆", "▇"}; // a full one would run into the line above
    const size_t heights = COUNT_OF(blocks);
    int64_t total_ns = 0, running_ns = 0, other_ns[FIRST_THREAD] = {0};
    const struct share *most = NULL;
    array_each (share, shares) {
        total_ns += share->ns;
        *(share->occupant < FIRST_THREAD ? &other_ns[share->occupant] : &running_ns) += share->ns;
        bool wins = !most || (COMPARE(selection->threads[share->occupant], selection->threads[most->occupant])
                                  ?: COMPARE(share->ns, most->ns)) > 0;
        if (share->occupant >= FIRST_THREAD && wins)
            most = share;
    }
    const char *block = other_ns[OCCUPANT_PAUSED] ? "░" : other_ns[OCCUPANT_IDLE] ? "·" : " ";
    rgb ink = palette->theme->other_threads;
    if (other_ns[OCCUPANT_GAP] > running_ns) {
        block = "╱";
        ink = palette->theme->warning;
    } else if (most) {
        block = blocks[(size_t)((double)running_ns / (double)total_ns * (heights - 0.01))];
        ink = occupant_color(palette, selection, most->occupant);
    }
    if (color)
        print_color(out, ink, false);
    buffer_text(out, block);
}

static void print_axis(struct buffer *out, const struct selection *selection, size_t columns)
{
    struct tick ticks[32];
    size_t count = timeline_ticks(selection->start_ns, selection->end_ns, columns * UNITS_PER_COLUMN, ticks,
                                  COUNT_OF(ticks)),
           used = 0;
    buffer_fill(out, ' ', LABEL_COLUMNS);
    for (size_t i = 0; i < count; i++) {
        size_t column = (__int128)(ticks[i].time_ns - selection->start_ns) * columns /
                        (selection->end_ns - selection->start_ns);
        size_t end = column + 1 + text_columns(ticks[i].label);
        if (column < used || end > columns)
            continue;
        buffer_fill(out, ' ', column - used);
        buffer_printf(out, "└%s", ticks[i].label);
        used = end;
    }
    buffer_text(out, "\n");
}

void print_cores_chart(struct buffer *out, const struct model *model, const struct selection *selection,
                       const struct palette *palette, const struct terminal *terminal)
{
    size_t columns = CLAMP_TO(terminal->columns, LABEL_COLUMNS + 12, 240) - LABEL_COLUMNS - 1;
    AUTO_OCCUPANCY struct occupancy occupancy;
    occupancy_query(model, selection, columns, &occupancy);
    AUTO(mixer_free) struct mixer mixer;
    mixer_init(&mixer, model);
    AUTO_ARRAY share_array shares = {0};
    size_t per_line = (occupancy.lanes.count + MOST_LINES - 1) / MOST_LINES;
    for (size_t first = 0; first < occupancy.lanes.count; first += per_line) {
        const struct lane *lanes = occupancy.lanes.items + first;
        size_t count = MIN(per_line, occupancy.lanes.count - first);
        AUTO_FREE char *label = count > 1 ? string_format("cores %u-%u", lanes->core, lanes[count - 1].core)
                                          : string_format("core %u", lanes->core);
        buffer_printf(out, "%*s ", LABEL_COLUMNS - 1, label);
        for (size_t column = 0; column < columns; column++) {
            for (size_t lane = 0; lane < count; lane++) {
                struct column_shares part = lane_column(&lanes[lane], column);
                for (size_t i = 0; i < part.count; i++)
                    mixer_add_share(&mixer, &part.items[i]);
            }
            shares.count = 0;
            mixer_pour(&mixer, selection->threads, COLUMN_PARTS, &shares);
            print_block(out, &shares, selection, palette, terminal->color);
        }
        buffer_text(out, terminal->color ? "\033[0m\n" : "\n");
    }
    print_axis(out, selection, columns);
    buffer_printf(out, "%*s%s%s%s%s\n\n", LABEL_COLUMNS, "", "▂▅▇ how busy",
                  terminal->color ? ", coloured by thread  · idle" : "  · idle",
                  model->gaps.count ? "  ╱ events missing" : "", model->pauses.count ? "  ░ paused" : "");
}
