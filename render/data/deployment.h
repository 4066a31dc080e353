// A placement in the words of the systems that deploy servers.
#pragma once

#include "base/flags.h"
#include "base/result.h"
#include "events/placement.h"

#define DEPLOYMENTS "systemd|taskset|cpuset|docker|kubernetes"
#define EMIT_FLAG                                                          \
    {                                                                      \
        "emit", DEPLOYMENTS, "print the placement for that system instead" \
    }

MUST_CHECK struct ccviz_error *deployment_check(const struct arguments *arguments);

// With --emit, sets the field "emitted" to a file for that system, whose comments say what it cannot express.
// A placement with no rules gives just a comment.
void deployment_add(struct result *result, const struct arguments *arguments,
                    const struct placement *placement);
