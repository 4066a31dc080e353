// The files of viewer/page/, which the build puts into the program. All are text.
#pragma once

#include <stddef.h>

struct page_file {
    const char *path; // "core/state.js"
    const char *text;
};

extern const struct page_file page_files[]; // ends with {0}

const struct page_file *page_file_find(const char *path); // NULL where there is none
const char *content_type_of(const char *extension);       // "svg", without its dot

// viewer/engine/, as WebAssembly.
extern const char report_engine[];
extern const size_t report_engine_size;
