// The selection's slices as CSV, for a database or a data frame.
#pragma once

#include "analyzer/model/selection.h"

#include <stdio.h>

// Core by core in time order, each cut to the range. A failed write shows in ferror.
void export_slices(FILE *stream, const struct model *model, const struct selection *selection);
