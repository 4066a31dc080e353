// Copies the tables that SQL reads into a database file.
#pragma once

#include "views/view.h"

#include <stdio.h>

// `notes` gets a warning for each table that had to be left out.
MUST_CHECK struct ccviz_error *export_sqlite(FILE *stream, const struct model *model,
                                             const struct selection *selection, struct result *notes);
