// Debug files from the servers in DEBUGINFOD_URLS, if the user has set it.
#pragma once

#include "symbols/elf_file.h"

enum {
    DEBUGINFOD_SILENCE_S = 3,
    DEBUGINFOD_DOWNLOAD_S = 20,
};

// All zeros waits no longer than the above, unless the user has set DEBUGINFOD_TIMEOUT.
struct debuginfod {
    bool patient; // waits as long as the client library does
    bool stalled; // so it asks no more
};

struct elf_file *debuginfod_fetch(struct debuginfod *servers, const struct build_id *id); // or NULL
