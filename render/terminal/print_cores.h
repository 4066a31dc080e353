// The Cores View's chart in coloured blocks, for a terminal.
#pragma once

#include "analyzer/model/selection.h"
#include "render/pictures/palette.h"
#include "render/terminal/print.h"

// A block's height is the share of its time in which threads ran; its colour is that of the one that ran
// most.
void print_cores_chart(struct buffer *out, const struct model *model, const struct selection *selection,
                       const struct palette *palette, const struct terminal *terminal);
