// Where the functions that a pattern names begin, in a program that has not started yet.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "symbols/elf_file.h"

struct entry_point {
    char *function; // as stacks name it
    const char *module;
    int descriptor; // of its file
    uint64_t file_offset;
};

struct searched_file {
    char *path;
    struct elf_file *file;
};

// All zeros is empty.
struct entry_points {
    ARRAY(struct entry_point) points;
    ARRAY(struct searched_file) files;
    struct map added; // the points, by file and offset
};

// `pattern` is a glob, matched in the program (found as a shell would) or, where nothing there matches, in
// the libraries that it links to. "./plugin.so:GLOB" names the file instead.
MUST_CHECK struct ccviz_error *entry_points_add(struct entry_points *entries, const char *program,
                                                const char *pattern);
void entry_points_free(struct entry_points *entries);
