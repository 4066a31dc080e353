// A chart as JSON, for the page to paint. viewer/page/core/types.js has its shape.
#pragma once

#include "render/track.h"
#include "viewer/server/json.h"

void json_chart(cJSON *answer, const struct chart *chart);

// A byte for each column, 0 to 255, in base 64. Any height above zero is at least 1.
void json_heights(cJSON *parent, const char *key, const double *heights, size_t count);

double chart_column_within(const struct chart *chart, int64_t time_ns);
