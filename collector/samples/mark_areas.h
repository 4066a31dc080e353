// Reads the rings in which programs leave their marks; <ccviz/marks.h> has their layout. A thread of its own
// empties them, so that no slow work of the recorder's loses a mark.
#pragma once

#include "base/array.h"

#include <ccviz/marks.h>
#include <sys/types.h>

typedef ARRAY(union ccviz_mark_cell_) mark_cell_array;

struct mark_areas;

NEVER_NULL struct mark_areas *mark_areas_new(void);
void mark_areas_free(struct mark_areas *areas); // accepts NULL

// Follows the area behind a descriptor of this thread's. A repeat does nothing. Without `keeps_tids`, its
// marks get the tid 0. False, with errno set, where it cannot be opened or is no such area.
bool mark_areas_add(struct mark_areas *areas, pid_t tid, int descriptor, bool keeps_tids);

// The cells of each whole mark since the last call, on the recorder's clock. The caller frees the array.
mark_cell_array mark_areas_take(struct mark_areas *areas);

uint64_t mark_areas_lost(struct mark_areas *areas); // marks that were overwritten unread
