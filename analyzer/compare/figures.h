// The figures by which runs are compared. Counts are rates, since runs differ in length.
#pragma once

#include "analyzer/threads/reasons.h"
#include "base/units.h"

enum figure {
    FIGURE_METRIC,
    FIGURE_WALL,
    FIGURE_COST, // the sum of the next two
    FIGURE_WAIT_COST,
    FIGURE_CROSSING_COST,
    FIGURE_CROSSINGS,
    FIGURE_SMT, // these four are in the order of enum distance
    FIGURE_CACHE,
    FIGURE_SOCKET,
    FIGURE_REMOTE,
    FIGURE_CROSS_NODE,
    FIGURE_SWITCHES,
    FIGURE_CROSS_CORE_PERCENT,
    FIGURE_MIGRATIONS,
    FIGURE_WAIT,
    FIGURE_WAIT_BESIDE_IDLE,
    FIGURE_WAIT_MEDIAN,
    FIGURE_WAIT_P99,
    FIGURE_WAIT_MAX,
    FIGURE_RUNNING,
    FIGURE_IMBALANCE,
    FIGURE_BLOCKED,
    FIGURE_BLOCKED_ON, // one for each enum block_reason
    FIGURE_THROTTLED = FIGURE_BLOCKED_ON + REASON_COUNT,
    FIGURE_COUNT,
};

struct figure_name {
    const char *key; // in JSON and CSV, and for --fail-if
    const char *title;
    const char *unit;
    bool is_part; // of the nearest figure above that is none
};

extern const struct figure_name figure_names[FIGURE_COUNT];

struct short_text format_figure(double value); // for a sentence: three digits, or all of a large number's
