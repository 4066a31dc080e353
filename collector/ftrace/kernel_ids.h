// In a pid namespace, ftrace names threads by other ids than the recorder sees. This learns them for all that
// the calling thread forks from now on: perf reports each fork both ways.
#pragma once

#include "base/error.h"

#include <sys/types.h>

struct kernel_ids;

MUST_CHECK struct ccviz_error *kernel_ids_start(struct kernel_ids **started);
void kernel_ids_free(struct kernel_ids **freed); // accepts NULL

int kernel_ids_descriptor(const struct kernel_ids *ids); // readable when an update is due
void kernel_ids_update(struct kernel_ids *ids);
pid_t kernel_id_of(const struct kernel_ids *ids, pid_t tid); // 0 where it is not known
