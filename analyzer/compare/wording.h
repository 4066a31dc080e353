// A verdict in plain words. Each call adds whole sentences.
#pragma once

#include "analyzer/compare/verdict.h"
#include "base/buffer.h"

// What the basis did: "wall time rose from 1.02 to 1.14 s (+12%; 95% interval +9% to +15%)". No full stop.
void word_effect(struct buffer *out, const struct verdict *verdict);

// Both sides of the scheduler's account, crossing and waiting, and what the traces leave out of it.
void word_scheduler(struct buffer *out, const struct verdict *verdict);

// All of it, a paragraph to a line. The first line stands alone.
void word_verdict(struct buffer *out, const struct verdict *verdict);
