// The part of cJSON that builds and prints an answer. Debian has no build of the library for WebAssembly.
#include "base/buffer.h"

#include <cJSON.h>
#include <string.h>
#include <strings.h>

static cJSON *item_of(int type, const char *text)
{
    cJSON *item = allocate(1, sizeof *item);
    *item = (cJSON){.type = type, .valuestring = text ? string_copy(text) : NULL};
    return item;
}

cJSON *cJSON_CreateObject(void)
{
    return item_of(cJSON_Object, NULL);
}

cJSON *cJSON_CreateArray(void)
{
    return item_of(cJSON_Array, NULL);
}

cJSON *cJSON_CreateString(const char *string)
{
    return item_of(cJSON_String, string);
}

cJSON *cJSON_CreateRaw(const char *raw)
{
    return item_of(cJSON_Raw, raw);
}

cJSON *cJSON_CreateNull(void)
{
    return cJSON_CreateRaw("null");
}

cJSON *cJSON_CreateBool(cJSON_bool boolean)
{
    return cJSON_CreateRaw(boolean ? "true" : "false");
}

cJSON *cJSON_CreateNumber(double num)
{
    AUTO_FREE char *text = string_format("%.17g", num);
    return __builtin_isfinite(num) ? cJSON_CreateRaw(text) : cJSON_CreateNull();
}

// As in the library, the first child's `prev` is the last child.
cJSON_bool cJSON_AddItemToArray(cJSON *array, cJSON *item)
{
    if (array->child)
        array->child->prev->next = item;
    else
        array->child = item;
    array->child->prev = item;
    return true;
}

cJSON_bool cJSON_AddItemToObject(cJSON *object, const char *string, cJSON *item)
{
    free(item->string);
    item->string = string_copy(string);
    return cJSON_AddItemToArray(object, item);
}

cJSON_bool cJSON_AddItemToObjectCS(cJSON *object, const char *string, cJSON *item)
{
    return cJSON_AddItemToObject(object, string, item);
}

cJSON *cJSON_GetObjectItemCaseSensitive(const cJSON *object, const char *string)
{
    cJSON *item = object ? object->child : NULL;
    while (item && strcmp(item->string ?: "", string) != 0)
        item = item->next;
    return item;
}

void cJSON_Delete(cJSON *item) // NOLINT(misc-no-recursion): an answer is a few levels deep
{
    for (cJSON *next; item; item = next) {
        next = item->next;
        cJSON_Delete(item->child);
        free(item->valuestring);
        free(item->string);
        free(item);
    }
}

cJSON *cJSON_DetachItemFromObject(cJSON *object, const char *string)
{
    cJSON *item = cJSON_GetObjectItemCaseSensitive(object, string), *rest = STEAL(object->child);
    while (rest) {
        cJSON *child = rest;
        rest = STEAL(child->next);
        if (child != item)
            cJSON_AddItemToArray(object, child);
    }
    return item;
}

void cJSON_DeleteItemFromObject(cJSON *object, const char *string)
{
    cJSON_Delete(cJSON_DetachItemFromObject(object, string));
}

static void print_string(struct buffer *out, const char *text)
{
    buffer_text(out, "\"");
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            buffer_printf(out, "\\u%04x", *text);
        else
            buffer_add(out, text, 1);
    }
    buffer_text(out, "\"");
}

static void print_item(struct buffer *out, const cJSON *item) // NOLINT(misc-no-recursion): likewise
{
    if (item->type == cJSON_String) {
        print_string(out, item->valuestring);
    } else if (item->type == cJSON_Raw) {
        buffer_text(out, item->valuestring);
    } else {
        buffer_text(out, item->type == cJSON_Object ? "{" : "[");
        for (const cJSON *child = item->child; child; child = child->next) {
            if (item->type == cJSON_Object) {
                print_string(out, child->string);
                buffer_text(out, ":");
            }
            print_item(out, child);
            buffer_text(out, child->next ? "," : "");
        }
        buffer_text(out, item->type == cJSON_Object ? "}" : "]");
    }
}

char *cJSON_PrintUnformatted(const cJSON *item)
{
    struct buffer out = {0};
    print_item(&out, item);
    return buffer_steal(&out);
}
