// The summary reports of Visual Studio's profiler, as XML and CSV, so that scripts written for those work.
#pragma once

#include "analyzer/profile/profile.h"
#include "base/buffer.h"

enum {
    SUMMARY_COUNT = 11
};

struct summary_field;

struct summary {
    const char *name;    // "CallTree", as in PREFIX_CallTreeSummary.xml
    const char *element; // of each row in XML
    bool needs_samples;
    struct table *(*query)(const struct profile *profile);
    const struct summary_field *fields;
};

extern const struct summary summaries[SUMMARY_COUNT];

enum summary_style {
    SUMMARY_CSV,
    SUMMARY_XML, // counts have thousands separators
    SUMMARY_PLAIN_XML,
};

void summary_print(struct buffer *out, const struct summary *summary, const struct profile *profile,
                   enum summary_style style);
