// Finds the user's own figure in what a program prints.
#pragma once

#include "base/error.h"

#include <regex.h>

// All zeros is no metric.
struct metric {
    const char *pattern; // borrowed
    regex_t compiled;
};

// A POSIX extended expression, in which \d stands for a digit too.
MUST_CHECK struct ccviz_error *metric_compile(struct metric *metric, const char *pattern);
void metric_free(struct metric *metric);

// The first number in the last match, or in its first group where it has one. NAN where there is none.
double metric_find(const struct metric *metric, const char *text);
