// One core's pages as blocks of neutral events. The next block is decoded, on another thread, while this one
// is used.
#pragma once

#include "formats/dat/file.h"
#include "formats/merge.h"
#include "formats/pipeline.h"

// What the streams of one file share: the pool, and a set of decoding tools for each busy thread.
struct decoding {
    const struct dat_file *file;
    struct pool *pool;
    size_t block_bytes;
    pthread_mutex_t lock;
    ARRAY(struct tools *) spare_tools;
};

struct block {
    struct event_block decoded;
    struct event_span span; // of its records of every kind
    uint64_t file_bytes;    // that it came from
};

struct stream {
    struct decoding *decoding;
    const struct dat_buffer *buffer;
    unsigned core;
    struct pipeline pipeline;
    struct block blocks[SERIAL_SLOTS], *current;
    struct event_span span; // of the blocks that have been current

    // The decoding thread's, until the last block is taken.
    struct cursor rest;
    size_t start;
    size_t held_bytes; // of the file, decoded and not yet given back
    uint32_t chunks_left;
    uint64_t unpacked_bytes;
    struct event loss; // waits for the time of the next record, if its kind is EVENT_LOST
    bool cut_short;
    uint64_t damaged; // pages, chunks and records
    struct ccviz_error *refusal;
};

void decoding_start(struct decoding *decoding, const struct dat_file *file, size_t streams);
void decoding_count_events(struct decoding *decoding); // into the facts, once every stream has ended
void decoding_stop(struct decoding *decoding);         // before its streams are freed; accepts all zeros

void stream_start(struct stream *stream, struct decoding *decoding, const struct dat_buffer *buffer,
                  const struct extent *extent);
bool stream_advance(struct stream *stream); // makes the next block current; false where there is none
void stream_free(struct stream *stream);
