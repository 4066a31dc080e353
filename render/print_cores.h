// The Cores View's chart in coloured blocks, for a terminal.
#pragma once

#include "analyzer/selection.h"
#include "render/palette.h"
#include "render/print.h"

// A block's height is the share of its time in which threads ran; its colour is that of the one that ran
// most.
void print_cores_chart(struct buffer *out, const struct model *model, const struct selection *selection,
                       const struct palette *palette, const struct terminal *terminal);
