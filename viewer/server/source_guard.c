// Decides which files may be served as source.
#include "viewer/server/source_guard.h"

#include "base/text.h"

#include <strings.h>

static bool is_named_like_source(const char *path)
{
    static const char *const extensions[] = {"c",   "h",   "cc",  "cpp", "cxx", "c++",   "hh",  "hpp", "hxx",
                                             "h++", "inc", "inl", "ipp", "tcc", "cu",    "cuh", "s",   "asm",
                                             "m",   "mm",  "rs",  "go",  "zig", "d",     "nim", "adb", "ads",
                                             "f",   "f90", "f95", "f03", "hs",  "ml",    "pas", "pp",  "y",
                                             "l",   "pyx", "jl",  "cs",  "kt",  "swift", "java"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (strcasecmp(dot + 1, extensions[i]) == 0)
            return true;
    return false;
}

static bool lies_in_plain_sight(const char *directory, const char *real_path)
{
    AUTO_FREE char *real = realpath(directory, NULL);
    if (!real || !starts_with(real_path, real))
        return false;
    const char *below = real_path + (strcmp(real, "/") ? strlen(real) : 0);
    return *below == '/' && !strstr(below, "/.");
}

bool source_may_be_served(void *directories, const char *real_path)
{
    const struct text_list *list = directories;
    bool allowed = lies_in_plain_sight(".", real_path);
    for (size_t i = 0; !allowed && i < list->count; i++)
        allowed = lies_in_plain_sight(list->items[i], real_path);
    return allowed && is_named_like_source(real_path);
}
