// Names system calls.
#pragma once

#include "analyzer/model/model.h"
#include "base/buffer.h"
#include "events/log/event_type.h"

struct event_log;

char *system_call_numbered(const struct event_log *log,
                           int number); // NULL where unknown; the caller frees it

// "futex"; "syscall 202" where the trace gives only a number, and no architecture to look it up by.
const char *system_call_name(const struct model *model, const struct kernel_event *entry,
                             struct buffer *room);
