// Keeps the symbols' idea of each process in step with the machine.
#pragma once

#include "base/array.h"
#include "symbols/symbols.h"

struct followed_processes {
    struct symbols *symbols;
    struct map states;      // by pid
    ARRAY(int32_t) leaving; // their first thread has exited
};

bool processes_has(const struct followed_processes *processes, int32_t pid);

// Takes a process that was there before the recording, reading its mappings from /proc. A repeat does
// nothing.
void processes_adopt(struct followed_processes *processes, int32_t pid);

void processes_fork(struct followed_processes *processes, int32_t parent_pid, int32_t child_pid);
void processes_leader_exits(struct followed_processes *processes, int32_t pid);

// A process may be forgotten only when all its records have been read: call the first before the time is
// taken up to which they are, and the second afterwards.
void processes_note_ended(struct followed_processes *processes);
void processes_forget_ended(struct followed_processes *processes);

void processes_free(struct followed_processes *processes);
