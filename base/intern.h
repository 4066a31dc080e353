// Interned strings: each distinct text gets one small id. All zeros is an empty table.
#pragma once

#include "base/array.h"
#include "base/map.h"

#include <pthread.h>

typedef uint32_t string_id;
#define NO_STRING \
    ((string_id)0) // nothing is known; its text is "", yet the empty string has an id of its own

struct strings {
    ARRAY(char *) texts;
    struct map by_hash;
    pthread_mutex_t lock;
};

// Several threads may intern at once. The text ends at `length` or at a NUL, whichever is first.
string_id strings_intern_part(struct strings *strings, const char *text, size_t length);
string_id strings_intern(struct strings *strings, const char *text); // NULL gives NO_STRING

// Lives as long as the table. Not to be called while another thread interns.
static inline const char *strings_text(const struct strings *strings, string_id id)
{
    return id ? strings->texts.items[id - 1] : "";
}

void strings_free(struct strings *strings);
