// A table's columns for cores as a grid of shaded cells. Cores that share hardware stand side by side.
#pragma once

#include "base/table.h"
#include "base/units.h"
#include "events/facts.h"
#include "render/canvas/canvas.h"

struct heat_core {
    unsigned core;
    size_t column; // in the table
};

struct heat_map {
    struct canvas *canvas;
    const struct trace_facts *facts;
    const struct table *table;
    ARRAY(struct heat_core) cores;
    ARRAY(const struct row *) rows; // to draw; the caller adds them
    struct box cell;                // the first; the caller sets it
    double most;                    // the value that gets the full colour
    bool rows_are_cores;
};

struct heat_map heat_map_of(struct canvas *canvas, const struct trace_facts *facts,
                            const struct table *table);
void heat_map_free(struct heat_map *map);

#define AUTO_HEAT_MAP AUTO(heat_map_free)

double heat_value(const struct heat_map *map, const struct row *row, const struct heat_core *core);

// The row's figure in another column; empty where the table lacks it.
struct short_text heat_row_text(const struct heat_map *map, const struct row *row, const char *key);

enum {
    HEAT_HEADER_HEIGHT = 52 // above the first cell
};

// The header, the cells and the scale below them. Returns the y below that.
double draw_heat_map(const struct heat_map *map, const char *scale_title);
