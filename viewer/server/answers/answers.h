// What each route answers. viewer/page/core/types.js has the shapes.
#pragma once

#include "viewer/server/json.h"
#include "viewer/server/scope.h"

MUST_CHECK struct ccviz_error *answer_trace(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_views(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_tracks(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_chart(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_table(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_detail(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_flame(const struct scope *scope, cJSON *answer);
MUST_CHECK struct ccviz_error *answer_counterparts(const struct scope *scope, cJSON *answer);

// What answer_table gives, of one of a result's tables that is in the order asked for.
void json_table_window(cJSON *answer, const struct result *result, const struct table *table,
                       const struct request *request);

// The view as a file, in the request's format.
MUST_CHECK struct ccviz_error *answer_save(const struct scope *scope, struct buffer *file);
