// The numbers by which a trace.dat names its options and, in version 7, its sections.
#pragma once

// A section has the id of the option that points to it.
enum dat_id {
    DAT_DONE = 0, // as a section: options
    DAT_DATE = 1,
    DAT_BUFFER = 3,
    DAT_TRACECLOCK = 4,
    DAT_UNAME = 5,
    DAT_OFFSET = 7,
    DAT_CPUCOUNT = 8,
    DAT_VERSION = 9,
    DAT_TIME_SHIFT = 12,
    DAT_TSC2NSEC = 14,
    DAT_STRINGS = 15,
    DAT_HEADER_INFO = 16,
    DAT_FTRACE_EVENTS = 17,
    DAT_EVENT_FORMATS = 18,
    DAT_KALLSYMS = 19,
    DAT_PRINTK = 20,
    DAT_CMDLINES = 21,
    DAT_OWN = 0xcc01,   // see own_sections.h. No option points to these, as other tools would warn of it
    DAT_INDEX = 0xcc02, // the last section, which analyzer/model/index/ writes and reads
};

// An export's instance for the events that it passes on. What the model needs of them is told elsewhere in
// the file.
#define PASSED_BUFFER_NAME "ccviz-export"

enum {
    DAT_SECTION_COMPRESSED = 1,
};
