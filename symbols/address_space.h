// Which binary each process has where. All zeros knows no process.
#pragma once

#include "base/array.h"
#include "base/map.h"

struct region {
    uint64_t start, end;
    uint64_t file_offset;
    uint32_t binary;
};

struct address_space {
    ARRAY(struct region) regions; // sorted, and none overlaps another
};

struct address_spaces {
    ARRAY(struct address_space) spaces;
    ARRAY(uint32_t) vacant;
    struct map by_pid;
    size_t region_count;
    uint64_t changes; // so that what was looked up before can be known to hold still
};

// The region replaces whatever it covers.
void address_spaces_map(struct address_spaces *all, int32_t pid, struct region region);
void address_spaces_copy(struct address_spaces *all, int32_t from_pid, int32_t to_pid);
void address_spaces_forget(struct address_spaces *all, int32_t pid);
void address_spaces_free(struct address_spaces *all);

// Both give NULL where there is none, and what they give lasts until the next change.
const struct address_space *address_spaces_find(const struct address_spaces *all, int32_t pid);
const struct region *address_space_region(const struct address_space *space,
                                          uint64_t address); // accepts NULL
