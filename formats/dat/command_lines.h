// The last name of each thread, for the section from which other tools name them.
#pragma once

#include "events/event.h"
#include "formats/dat/description.h"

struct command_lines;

// `kernel` describes the pages that will be read.
NEVER_NULL struct command_lines *command_lines_new(const struct dat_description *kernel);
void command_lines_free(struct command_lines *lines);

// In any order. The strings must outlast `lines`.
void command_lines_take_event(struct command_lines *lines, const struct event *event,
                              const struct strings *strings);
void command_lines_take_page(struct command_lines *lines, const uint8_t *page);

void command_lines_write(const struct command_lines *lines, struct buffer *text); // a "TID NAME" a line
