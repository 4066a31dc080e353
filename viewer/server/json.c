// Builds the answers' JSON.
#include "viewer/server/json.h"

#include "base/text.h"
#include "render/terminal/print.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    LONGEST_TEXT = 2000
};

cJSON *json_new(void)
{
    cJSON *object = cJSON_CreateObject();
    if (!object)
        out_of_memory();
    return object;
}

void json_release(cJSON **value)
{
    cJSON_Delete(STEAL(*value));
}

cJSON *json_put(cJSON *parent, const char *key, cJSON *value)
{
    if (!value || !(key ? cJSON_AddItemToObjectCS(parent, key, value) : cJSON_AddItemToArray(parent, value)))
        out_of_memory();
    return value;
}

cJSON *json_object(cJSON *parent, const char *key)
{
    return json_put(parent, key, cJSON_CreateObject());
}

cJSON *json_array(cJSON *parent, const char *key)
{
    return json_put(parent, key, cJSON_CreateArray());
}

void json_text(cJSON *parent, const char *key, const char *text)
{
    AUTO_FREE char *printable = text_printable(text ?: "");
    AUTO_FREE char *cut = strlen(printable) > LONGEST_TEXT ? text_shorten(printable, LONGEST_TEXT) : NULL;
    json_put(parent, key, cJSON_CreateString(cut ?: printable));
}

void json_format(cJSON *parent, const char *key, const char *format, ...)
{
    AUTO_FREE char *text = FORMATTED(format);
    json_text(parent, key, text);
}

void json_bool(cJSON *parent, const char *key, bool value)
{
    json_put(parent, key, cJSON_CreateBool(value));
}

// cJSON would print each number twice and read it back; a chart has thousands.
void json_integer(cJSON *parent, const char *key, int64_t value)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    json_put(parent, key, cJSON_CreateRaw(text));
}

void json_integer_if(cJSON *parent, const char *key, bool known, int64_t value)
{
    if (known)
        json_integer(parent, key, value);
    else
        json_put(parent, key, cJSON_CreateNull());
}

void json_real(cJSON *parent, const char *key, double value)
{
    char text[24];
    snprintf(text, sizeof text, "%.7g", value);
    json_put(parent, key, __builtin_isfinite(value) ? cJSON_CreateRaw(text) : cJSON_CreateNull());
}

void json_color(cJSON *parent, const char *key, rgb color)
{
    json_put(parent, key, json_of_cell(&(struct column){.type = COLUMN_COLOR}, cell_int(color)));
}

void add_base64(struct buffer *out, const void *bytes, size_t size)
{
    gchar *text = g_base64_encode(bytes, size);
    buffer_text(out, text);
    g_free(text);
}

void json_bytes(cJSON *parent, const char *key, const struct buffer *bytes)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_room(&text, bytes->size / 3 * 4 + sizeof "\"last\"");
    buffer_text(&text, "\"");
    add_base64(&text, bytes->bytes, bytes->size);
    buffer_text(&text, "\"");
    cJSON *raw = json_put(parent, key, cJSON_CreateRaw(""));
    free(raw->valuestring);
    raw->valuestring = buffer_steal(&text); // a chart's lanes are megabytes, so they are not copied
}

void json_cell_text(cJSON *parent, const char *key, const struct column *column, struct cell cell)
{
    AUTO_BUFFER struct buffer text = {0};
    print_cell(&text, column, cell);
    json_text(parent, key, buffer_string(&text));
}

void json_warnings(cJSON *answer, const struct result *result)
{
    cJSON *warnings = json_array(answer, "warnings");
    array_each (warning, &result->warnings)
        json_text(warnings, NULL, *warning);
}

// Its texts are printable already, so this skips print_json_value's pass over every byte.
void json_print(struct buffer *out, const cJSON *value)
{
    out->bytes = cJSON_PrintUnformatted(value);
    if (!out->bytes)
        out_of_memory();
    out->size = strlen(out->bytes);
    out->capacity = out->size + 1;
}
