// From a process and an address to a site: one place in one binary, whichever process runs it and wherever
// that has it mapped. All that is worked out about an address is kept with its site.
#pragma once

#include "symbols/binary.h"
#include "symbols/symbols.h"

struct site {
    struct binary *binary;
    uint64_t address; // the binary's own
    bool is_return;   // so the instruction that matters is the one before
    bool rule_sought;
    struct unwind_rule *rule;
    uint32_t first_frame, frame_count; // for symbols.c; 0 until it is named
};

struct site_key {
    uint64_t file_offset;
    uint32_t binary, is_return;
};

// An answer of code_map_site's. Most frames of most samples were in a recent sample too.
struct recent_site {
    uint64_t address, changes;
    int32_t pid;
    uint32_t site; // UNKNOWN_SITE where the place is empty
};

enum {
    RECENT_SITES = 4096
};

struct code_map {
    bool live;
    time_t started;
    struct binary_context context;
    struct map program_names; // by pid, until it maps its program: an id among the paths
    ARRAY(struct binary *) binaries;
    struct map binary_ids;
    struct strings paths;
    ARRAY(struct build_id) expected_ids; // by the id of the path
    struct address_spaces spaces;
    struct map filled_holes; // see stack_holes.h
    ARRAY(struct site) sites;
    ARRAY(struct site_key) site_keys;
    struct map site_ids;
    struct recent_site recent[2][RECENT_SITES]; // by is_return, then a hash
};

#define UNKNOWN_SITE 0

void code_map_start(struct code_map *code, bool live, struct trace_facts *facts);
void code_map_free(struct code_map *code);

void code_map_expect(struct code_map *code, const char *path, const struct build_id *id);
void code_map_run_as(struct code_map *code, int32_t pid, const char *name);
void code_map_add(struct code_map *code, int32_t pid, const struct mapping *mapping);
void code_map_open_program(struct code_map *code, int32_t pid, const char *path); // before it is mapped

// The index of a site. With KERNEL_PID, the address is the kernel's.
uint32_t code_map_site(struct code_map *code, int32_t pid, uint64_t address, bool is_return);
