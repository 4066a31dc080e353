// Builds the answers' JSON. Each call adds to an object under `key`, or to an array where `key` is NULL.
#pragma once

#include "base/buffer.h"
#include "base/result.h"
#include "render/canvas/theme.h"

#include <cJSON.h>

#define AUTO_JSON AUTO(json_release)

NEVER_NULL cJSON *json_new(void); // an object
void json_release(cJSON **value);

NEVER_NULL cJSON *json_put(cJSON *parent, const char *key, cJSON *value); // `key` must outlive it
NEVER_NULL cJSON *json_object(cJSON *parent, const char *key);
NEVER_NULL cJSON *json_array(cJSON *parent, const char *key);

void json_text(cJSON *parent, const char *key, const char *text); // made printable, and cut if very long
void json_format(cJSON *parent, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);
void json_bool(cJSON *parent, const char *key, bool value);
void json_integer(cJSON *parent, const char *key, int64_t value);
void json_integer_if(cJSON *parent, const char *key, bool known, int64_t value);
void json_real(cJSON *parent, const char *key, double value);
void json_color(cJSON *parent, const char *key, rgb color);
void json_bytes(cJSON *parent, const char *key, const struct buffer *bytes); // in base 64

void json_cell_text(cJSON *parent, const char *key, const struct column *column,
                    struct cell cell); // for the eye
void json_warnings(cJSON *answer, const struct result *result);

void json_print(struct buffer *out, const cJSON *value); // into an empty buffer

void add_base64(struct buffer *out, const void *bytes, size_t size);
