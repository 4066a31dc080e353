// Names the code in stored stacks afresh, from debug files that were not at hand when they were recorded.
#pragma once

#include "base/flags.h"
#include "events/facts.h"

enum renaming_outcome {
    RENAMING_DONE,
    RENAMING_NEEDLESS, // it has source lines already, or is no file
    RENAMING_NO_BUILD_ID,
    RENAMING_NOT_FOUND, // nothing here knows more than the trace does
};

struct renamed_module {
    enum renaming_outcome outcome;
    size_t addresses, improved; // the latter gained a name or a line
};

struct renaming {
    struct renamed_module *modules; // by the id of each module that there was
    size_t module_count;
    uint32_t *stacks; // what takes the place of each stack that there was
    bool servers_stalled;
};

// Adds the new stacks to the facts. `places` are files and folders to search first; a file is used only if it
// has the module's build id.
struct renaming stacks_rename(struct trace_facts *facts, text_array places);
void renaming_free(struct renaming *renaming);
