// Where a recording is kept until it becomes a trace: blocks in the order in which they came, in batches.
// A batch counts once its header is written, which is done last, so a killed recorder leaves a valid spool.
// It is in this machine's byte order, and several threads may add to it.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "collector/record.h"

enum block_kind {
    BLOCK_PAGES = 1,
    BLOCK_DESCRIPTION, // of the pages
    BLOCK_EVENTS,      // an array of struct event, of use only with the recorder's own facts
    BLOCK_SECTION,     // the same events as a section of ccviz's own, for `recover`
};

struct block {
    uint64_t offset;
    uint32_t size;
    uint8_t kind;
    uint8_t buffer; // of pages: 0 is the scheduler's, and the description names the others
    uint16_t core;
};

struct spool_contents {
    ARRAY(struct block) blocks;
    int64_t since_ns, until_ns; // the stretch of which it holds every core's events
    uint64_t size_bytes;
    bool given_back; // parts are gone, as a merge was begun on a full disk
};

struct spool;

// Beside the trace's path; with `last_ns`, in memory.
MUST_CHECK struct ccviz_error *spool_create(const struct record_options *options, struct spool **spool);
MUST_CHECK struct ccviz_error *spool_open(const char *path, struct spool **spool); // an abandoned one

// After a write has failed, nothing more is added or committed.
bool spool_add(struct spool *spool, enum block_kind kind, const void *bytes, size_t size);
bool spool_add_pages(struct spool *spool, unsigned buffer, unsigned core, const void *bytes, size_t size);
bool spool_add_pages_from_pipe(struct spool *spool, unsigned buffer, unsigned core, int pipe, size_t size);
int spool_failure(struct spool *spool); // that write's errno, or 0

// Ends the batch: the spool now holds every event of this stretch.
void spool_commit(struct spool *spool, int64_t since_ns, int64_t until_ns);

// Where a limit is near, or a write has failed.
bool spool_wants_commit(struct spool *spool);
bool spool_is_full(struct spool *spool, enum record_end *why);
uint64_t spool_size(struct spool *spool);

// For a spool in memory: drops the batches that ended before this time, and more if it is over its size.
void spool_forget(struct spool *spool, int64_t before_ns);

void spool_list(struct spool *spool, struct spool_contents *contents);
MUST_CHECK struct ccviz_error *spool_read(const struct spool *spool, struct block block,
                                          struct buffer *bytes);

// Frees the room kept for finishing. True where the disk is so full that blocks must be given back once read.
bool spool_begin_merge(struct spool *spool, uint64_t size_bytes);
void spool_give_back(struct spool *spool, struct block block);

const char *spool_path(const struct spool *spool); // NULL in memory
void spool_owner(const struct spool *spool, uid_t *owner, gid_t *group);
void spool_close(struct spool *spool, bool keep_file); // accepts NULL
