// Names the formats that ccviz knows of but cannot read, each with its way in.
#include "formats/reader.h"

#include <string.h>

struct foreign_format {
    size_t offset;
    const char *magic;
    size_t magic_size;
    const char *what, *remedy;
};

#define MAGIC(offset, text) offset, text, sizeof(text) - 1

#define CTF_NAME "part of a CTF trace (LTTng)"
#define CTF_REMEDY \
    "no tool converts it to a format that ccviz reads, so record with ccviz, trace-cmd or perf instead"
#define ETL_NAME "a Windows event trace (ETL)"
#define ETL_REMEDY                                                                                         \
    "open it in Windows Performance Analyzer; its CPU samples can be exported there and made into folded " \
    "stacks with UIforETW's xperf_to_collapsedstacks.py"

static const struct foreign_format formats[] = {
    {MAGIC(0, "\xc1\x1f\xfc\xc1"), CTF_NAME, CTF_REMEDY},
    {MAGIC(0, "\xc1\xfc\x1f\xc1"), CTF_NAME, CTF_REMEDY},
    {MAGIC(0, "\x57\x1d\xd1\x75"), CTF_NAME, CTF_REMEDY},
    {MAGIC(0, "\x75\xd1\x1d\x57"), CTF_NAME, CTF_REMEDY},
    {MAGIC(0, "/* CTF 1"), CTF_NAME, CTF_REMEDY},
    {MAGIC(0, "\x1e{"), CTF_NAME, CTF_REMEDY},
    // An ETL has no magic, but its first 72-byte buffer header is followed by a system event's marker.
    {MAGIC(72, "\x02\x00\x02\xc0"), ETL_NAME, ETL_REMEDY},
    {MAGIC(72, "\x02\x00\x01\xc0"), ETL_NAME, ETL_REMEDY},
    {MAGIC(0, "FLR\0"), "a Java Flight Recorder file (JFR)",
     "make folded stacks of it with async-profiler's `jfrconv -o collapsed FILE`"},
    {MAGIC(0, "Nettrace"), "a .NET trace (nettrace)",
     "record with `perf record -g` and DOTNET_PerfMapEnabled=1"},
    {MAGIC(0, "PERFFILE"), "a perf.data from before Linux 3.4", "convert it with `perf script -i FILE`"},
    {MAGIC(0, "\177ELF"), "a program", "to trace it, run `ccviz record -- PROGRAM`"},
    {MAGIC(0, "PK\3\4"), "a zip archive", "take the trace out with `unzip FILE`"},
    {MAGIC(257, "ustar"), "a tar archive", "take the trace out with `tar xf FILE`"},
    {MAGIC(0, "BZh91AY&SY"), "compressed with bzip2", "pipe it in: `bzcat FILE | ccviz cores -`"},
    {MAGIC(0, "\x04\x22\x4d\x18"), "compressed with lz4", "pipe it in: `lz4cat FILE | ccviz cores -`"},
};

static const struct foreign_format *find_format(const struct input *input)
{
    for (const struct foreign_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (input->size >= format->offset + format->magic_size &&
            memcmp(input->bytes + format->offset, format->magic, format->magic_size) == 0)
            return format;
    return NULL;
}

static bool is_foreign(const struct input *input)
{
    return find_format(input);
}

static struct ccviz_error *refuse(const struct input *input, const struct read_options *options,
                                  struct event_sink *sink)
{
    (void)options, (void)sink;
    const struct foreign_format *format = find_format(input);
    if (!format)
        return input_check(input);
    return error_new("it is %s, which ccviz cannot read; %s", format->what, format->remedy);
}

const struct reader foreign_reader = {"foreign", is_foreign, refuse};
