// Writes any event into an exported trace.dat, in an instance of its own.
#pragma once

#include "formats/dat/write.h"
#include "formats/log/passing.h"

// Adds a format for each of the log's types that is passed on.
void dat_describe_passed(const struct event_log *log, struct dat_description *description);

// After all of the neutral events.
void dat_writer_add_passed(struct dat_writer *writer, struct passed_events *passed);
