// An index's head: all of a model but the rows of its parts. It is read whole when the index is opened.
#pragma once

#include "analyzer/model/index/packing.h"

// Every part that has rows must have been stored.
void head_write(const struct model *model, struct buffer *out);

// Into a model from model_new. False where the head is damaged, or does not suit the model's name.
bool head_read(struct model *model, struct cursor in);
