// A placement for this machine.
#pragma once

#include "events/placement.h"

// Adds the rules, within the cores that the caller may use now.
MUST_CHECK struct ccviz_error *placement_parse(struct placement *placement, const char *rules);
