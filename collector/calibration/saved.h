// This machine's prices, kept in the user's configuration folder.
#pragma once

#include "base/error.h"
#include "events/prices.h"

// Under sudo it is in the folder of whoever called sudo, since calibrating needs no root. The caller frees
// it.
NEVER_NULL char *saved_prices_path(void);

MUST_CHECK struct ccviz_error *saved_prices_write(const struct prices *prices);
struct prices saved_prices_read(void); // none, where there are none
