// What this machine lets this process record, found by trying each thing.
#pragma once

#include "base/result.h"

// Has the field "can_record" and the table "features". Like a recording, it mounts tracefs if it may, and
// removes what killed recorders left there.
NEVER_NULL struct result *doctor_examine(void);
