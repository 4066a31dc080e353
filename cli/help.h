// Help, made from the commands' own tables.
#pragma once

#include "base/buffer.h"
#include "cli/command.h"

void help_overview(struct buffer *out);
void help_command(struct buffer *out, const struct command *command);
