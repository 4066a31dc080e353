// What a trace.dat's headers and options say: how to decode its pages, and where each core's are.
#pragma once

#include "events/facts.h"
#include "formats/compression.h"
#include "formats/dat/clock.h"
#include "formats/dat/own_sections.h"
#include "formats/ftrace/tracing_data.h"
#include "formats/input.h"

struct extent {
    unsigned core;
    uint64_t offset, size;
};

// The top buffer, or an instance.
struct dat_buffer {
    char *name; // "" for the top one
    char *clock;
    size_t page_size;
    bool compressed;
    ARRAY(struct extent) extents;
};

struct dat_file {
    const struct input *input;
    struct trace_facts *facts;
    struct cursor whole;
    struct tracing_data tracing;
    enum codec codec;
    struct dat_clock clock;
    ARRAY(struct dat_buffer) buffers;
    struct own_reader *own;
    bool sections_are_whole;

    uint64_t printk_offset;  // 0 where it has no such formats
    uint64_t dropped_events; // that the kernel's statistics count, and no page marks
    uint64_t unpacked_bytes; // of all sections so far
};

void dat_file_close(struct dat_file *file); // accepts all zeros

// Shared by the two versions' parsers.
MUST_CHECK struct ccviz_error *dat_take_option(struct dat_file *file, unsigned id, struct cursor *option);
MUST_CHECK struct ccviz_error *dat_add_buffer(struct dat_file *file, const char *name,
                                              struct dat_buffer **buffer);
MUST_CHECK struct ccviz_error *dat_add_extent(struct dat_buffer *buffer, struct extent extent);
