// A card: a title and labelled lines about one slice, wait, function or frame.
#pragma once

#include "analyzer/model/model.h"
#include "viewer/server/json.h"

cJSON *card_start(cJSON *card, const char *title); // returns its lines
void card_line(cJSON *lines, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

void card_add_times(cJSON *lines, const char *label, int64_t start_ns, int64_t end_ns); // and start and end
void card_add_identity(cJSON *lines, const struct model *model, uint32_t thread);       // tid and process

void card_of_tooltip(cJSON *card, const char *tooltip); // a track's

// A line for each known cell of a row but the first, its name. Only the columns for the eye, unless
// `detailed`.
void card_add_row(cJSON *lines, const struct table *table, const struct row *row, bool detailed);
