// Bytes that may outgrow memory.
#include "base/spill.h"

#include "base/file.h"

#include <unistd.h>

enum {
    PIECE_BYTES = 1 << 20
};

void spill_add(struct spill *spill, const void *bytes, size_t size)
{
    buffer_add(&spill->rest, bytes, size);
    if (spill->rest.size < PIECE_BYTES || spill->is_stuck)
        return;
    if (!spill->has_file)
        spill->descriptor = temporary_file_open();
    spill->has_file = spill->descriptor >= 0;
    spill->is_stuck =
        !spill->has_file || !write_fully(spill->descriptor, spill->rest.bytes, spill->rest.size);
    if (spill->is_stuck)
        return;
    spill->filed_bytes += spill->rest.size;
    buffer_clear(&spill->rest);
}

bool spill_replay(const struct spill *spill, size_t unit,
                  void (*take)(void *context, const void *bytes, size_t size), void *context)
{
    AUTO_FREE void *piece = spill->filed_bytes ? reallocate(NULL, PIECE_BYTES, 1) : NULL;
    for (uint64_t done = 0; done < spill->filed_bytes;) {
        size_t size = MIN(PIECE_BYTES / unit * unit, spill->filed_bytes - done);
        if (!read_fully_at(spill->descriptor, piece, size, done))
            return false;
        take(context, piece, size);
        done += size;
    }
    if (spill->rest.size)
        take(context, spill->rest.bytes, spill->rest.size);
    return true;
}

void spill_free(struct spill *spill)
{
    if (spill->has_file)
        close(spill->descriptor);
    buffer_free(&spill->rest);
    *spill = (struct spill){0};
}
