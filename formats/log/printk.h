// What trace_printk meant: its records hold only the address of a format, and the arguments packed.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/intern.h"

// All zeros knows none.
struct printk_formats {
    struct strings texts;
    struct map by_address;
    size_t long_size;
};

// From lines such as: 0xffffffc0008f3bc0 : "cpu=%d\n"
void printk_formats_read(struct printk_formats *formats, struct cursor text);
void printk_formats_free(struct printk_formats *formats);

// With no arguments, the format is the text itself.
void printk_message(const struct printk_formats *formats, uint64_t address, struct cursor *arguments,
                    struct buffer *out);
