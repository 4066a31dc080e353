// Call stacks, each distinct one stored once. A stack is its innermost frame and the stack of its caller, so
// stacks share their outer parts. Ids are indexes; a caller's id is below its callees'. All zeros is empty.
#pragma once

#include "base/intern.h"

#define NO_STACK UINT32_MAX

enum module_kind {
    MODULE_USER,
    MODULE_KERNEL,
    MODULE_JIT,
};

struct module {
    string_id name; // "libc.so.6", "kernel"; NO_STRING where the source does not say
    string_id path;
    uint32_t kind;
    string_id build_id;     // in hexadecimal, of the file that its frames' addresses are in
    string_id debug_source; // where its debug symbols can be had, in words: "the package libc6-dbg"
};

// One function of one module, wherever it was inlined. One with no symbol is named "module+0xADDRESS", and
// code whose functions are unknown is one function named "[module]".
struct function {
    string_id name;
    uint32_t module;
    string_id file; // where it is defined; these three are 0 where unknown
    uint32_t line;
    uint64_t address; // in its module's file
};

struct frame {
    uint64_t address; // in its module's file: of the sampled instruction, or where a call returns
    uint32_t function;
    string_id file; // of the line being run
    uint32_t line;
    uint32_t inlined; // into the caller's frame
};

struct stack {
    uint32_t caller; // NO_STACK at the outermost frame
    uint32_t frame;
};

// What a source file was when it was recorded.
struct source_stamp {
    string_id file;
    uint64_t hash; // source_hash of its contents
};

// Traces store it, so it never changes. docs/trace-file.md defines it.
uint64_t source_hash(const void *bytes, size_t size);

struct stacks {
    ARRAY(struct module) modules;
    ARRAY(struct function) functions;
    ARRAY(struct frame) frames;
    ARRAY(struct stack) stacks;
    ARRAY(struct source_stamp) sources;
    struct map module_ids, function_ids, frame_ids, stack_ids;
};

// The outermost function of a stack that could not be unwound to its thread's entry.
#define TRUNCATED_FUNCTION "[truncated]"

// Each finds its argument, or adds it.
uint32_t stacks_module(struct stacks *stacks, struct module module);
uint32_t stacks_function(struct stacks *stacks, struct function function); // by name, module and file
uint32_t stacks_frame(struct stacks *stacks, struct frame frame);
uint32_t stacks_push(struct stacks *stacks, uint32_t caller, uint32_t frame);

// The stack to push onto where the outer frames are missing.
uint32_t stacks_truncated_root(struct stacks *stacks, struct strings *strings);

void stacks_free(struct stacks *stacks);
