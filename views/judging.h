// The flags that `compare` and `tune` share: how a verdict is reached.
#pragma once

#include "analyzer/compare/verdict.h"
#include "base/flags.h"

extern const struct flag judging_flags[];

MUST_CHECK struct ccviz_error *judging_asked(const struct arguments *arguments, struct judging *judging);
