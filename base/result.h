// What a query answers: single figures, tables, and whatever makes them incomplete.
#pragma once

#include "base/table.h"

struct result {
    struct table *fields;         // one row: the top-level keys in JSON, "Title: value" lines for the eye
    ARRAY(struct table *) tables; // the first is the main one
    char *closing;                // for the eye, after the tables; may be NULL
    ARRAY(char *) warnings;
};

NEVER_NULL struct result *result_new(void);
void result_free(struct result *result);
void result_release(struct result **result);

#define AUTO_RESULT AUTO(result_release)

// Adds the field, or replaces the one of that key. With no title it is for programs only.
void result_set(struct result *result, const char *key, const char *title, enum column_type type,
                struct cell value);
struct cell result_get(const struct result *result, const char *key);

struct table *result_add_table(struct result *result, struct table *table); // takes it over, and returns it
struct table *result_table(const struct result *result, const char *key);   // NULL where there is none
void result_lead_with(struct result *result, struct table *table);    // makes one of its tables the main one
void result_remove_table(struct result *result, struct table *table); // and frees it; NULL does nothing
void result_warn(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);
