// An index: a model's packed parts, then its head, then a footer. It is a file of its own, or the end of a
// trace. It is in this machine's byte order, and one that another version of ccviz wrote is simply not used.
#pragma once

#include "analyzer/model/store/store.h"

// Which trace an index is of.
struct trace_identity {
    uint64_t size;
    uint64_t probe_hash;             // of its two ends, and of places between
    int64_t modified_ns, changed_ns; // 0 for an index within its trace, which may be copied
};

// Of the file's first `size` bytes, with no times. False where it cannot be read.
bool trace_identify(int descriptor, uint64_t size, struct trace_identity *identity);

enum {
    INDEX_SECTION_HEADER_BYTES = 16 // in a trace.dat, before the index
};

// Where an index is written: `open` is called when the first part is. It gives a descriptor, or -1.
// *keeps says whether the file is to hold every part, or only those that do not fit in memory.
struct index_home {
    int (*open)(void *context, bool *keeps);
    void *context;
};

// Gives the model, which is from model_new, a backing file to fill.
void index_begin(struct model *model, struct index_home home);

// Once the model is built: adds the head and the footer, and gives the descriptor, which stays the model's.
// -1 where the file does not hold every part.
int index_complete(struct model *model, const struct trace_identity *identity);

// Makes a model anew from its trace, for an index that turns out to be damaged. NULL where that fails.
struct index_remedy {
    struct model *(*rebuild)(const char *path, size_t chunk_rows);
    const char *path;
};

// Opens the index that ends the file, and takes the descriptor if it does. With a NULL identity the file must
// be the trace itself. NULL where there is no index, or it is stale or damaged.
struct model *index_open(const char *name, int *descriptor, const struct trace_identity *identity,
                         struct index_remedy remedy);
