// Which files the server may show. A trace can name any path, so its word is not enough.
#pragma once

#include "analyzer/model/selection.h"

// Whether the path, whose links are resolved, is named like source code and lies under the working directory
// or one of `directories` (a struct text_list), with nothing hidden on the way down to it.
bool source_may_be_served(void *directories, const char *real_path);
