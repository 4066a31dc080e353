// Help, made from the commands' own tables.
#pragma once

#include "base/buffer.h"
#include "cli/command.h"

#define HELP_PURPOSE "shows which thread ran on which core, and what it was doing"

void help_overview(struct buffer *out);

// `screen_columns` is 0 where there is no screen.
void help_command(struct buffer *out, const struct command *command, size_t screen_columns);

char *flag_synopsis(const struct flag *flag); // "-o, --output FILE"; the caller frees it
