// Interned strings.
#include "base/intern.h"

static string_id find_or_add(struct strings *strings, const char *text, size_t length)
{
    for (uint64_t key = hash_bytes(text, length);; key++) {
        string_id id = map_get(&strings->by_hash, key);
        if (id == MAP_ABSENT) {
            array_push(&strings->texts, string_copy_part(text, length));
            map_put(&strings->by_hash, key, strings->texts.count);
            return strings->texts.count;
        }
        const char *known = strings_text(strings, id);
        if (strncmp(known, text, length) == 0 && !known[length])
            return id;
    }
}

string_id strings_intern_part(struct strings *strings, const char *text, size_t length)
{
    pthread_mutex_lock(&strings->lock);
    string_id id = find_or_add(strings, text, strnlen(text, length));
    pthread_mutex_unlock(&strings->lock);
    return id;
}

string_id strings_intern(struct strings *strings, const char *text)
{
    return text ? strings_intern_part(strings, text, strlen(text)) : NO_STRING;
}

void strings_free(struct strings *strings)
{
    array_each (text, &strings->texts)
        free(*text);
    array_free(&strings->texts);
    map_free(&strings->by_hash);
}
