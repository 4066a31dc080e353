// What the routes and the queries use of GLib. The engine has no locale, so ctype.h knows only ASCII.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

typedef char gchar;
typedef unsigned char guchar;
typedef int64_t gint64;
typedef uint64_t guint64;

#define G_MININT64 INT64_MIN
#define G_MAXINT64 INT64_MAX
#define G_MAXUINT64 UINT64_MAX

#define g_free free
#define g_ascii_isalnum(letter) isalnum((guchar)(letter))
#define g_ascii_isalpha(letter) isalpha((guchar)(letter))
#define g_ascii_strncasecmp strncasecmp

gchar *g_base64_encode(const void *bytes, size_t size);
char *g_strstrip(char *text);
bool g_ascii_string_to_signed(const char *text, int base, gint64 least, gint64 most, gint64 *number,
                              void *no_error);
bool g_ascii_string_to_unsigned(const char *text, int base, guint64 least, guint64 most, guint64 *number,
                                void *no_error);
