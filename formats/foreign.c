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

// A sign that may stand anywhere near the top.
#define ANYWHERE SIZE_MAX
#define TOP_BYTES 4096

#define RECORD_AGAIN "record with `ccviz record -- COMMAND` instead"
#define EXPORT_STACKS "export it as pprof or as folded stacks from the profiler that made it"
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
    {MAGIC(0, "SIMPLEPERF"), "simpleperf's protobuf report",
     "print its perf.data with simpleperf's report_sample.py"},
    {MAGIC(0, "go 1."), "a Go execution trace",
     "make a profile of it with `go tool trace -pprof=sched FILE`"},
    {MAGIC(0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), "a gperftools profile",
     "convert it with `pprof -proto PROGRAM FILE`"},
    {MAGIC(0, "gmon\1"), "a gprof profile (gmon.out)", "it has no stacks, so " RECORD_AGAIN},
    {MAGIC(0, "Ftrace!\0"), "part of a uftrace recording", "fold it with `uftrace dump --flame-graph`"},
    {MAGIC(0, "\x5e\x97\xca\xfd"), "a Sysprof capture", RECORD_AGAIN},
    {MAGIC(0, "DTiJ"), "a JIT's code dump (jitdump)", "merge it into its perf.data with `perf inject --jit`"},
    {MAGIC(0, "\x10\0\x04\x46\x78\x54\x16\0"), "a Fuchsia trace (FXT)",
     "convert it with Perfetto's `traceconv systrace`"},
    {MAGIC(ANYWHERE, "\"https://www.speedscope.app/file-format-schema.json\""), "a speedscope profile",
     EXPORT_STACKS},
    {MAGIC(0, "{\"meta\":"), "a Firefox Profiler or samply profile", RECORD_AGAIN},
    {MAGIC(0, "{\"nodes\":"), "a V8 CPU profile (.cpuprofile)",
     "run Node with --perf-basic-prof, and " RECORD_AGAIN},
    {MAGIC(0, "# callgrind format"), "a Callgrind profile", "it has no stacks, so " RECORD_AGAIN},
    {MAGIC(0, "\177ELF"), "a program", "to trace it, run `ccviz record -- PROGRAM`"},
    {MAGIC(0, "PK\3\4"), "a zip archive", "take the trace out with `unzip FILE`"},
    {MAGIC(0, "7z\xbc\xaf"), "a 7z archive", "take the trace out with `7z x FILE`"},
    {MAGIC(257, "ustar"), "a tar archive", "take the trace out with `tar xf FILE`"},
    {MAGIC(0, "BZh91AY&SY"), "compressed with bzip2", "pipe it in: `bzcat FILE | ccviz cores -`"},
    {MAGIC(0, "\x04\x22\x4d\x18"), "compressed with lz4", "pipe it in: `lz4cat FILE | ccviz cores -`"},
};

// These signs are weaker, and count only where no reader knows the file.
static const struct foreign_format texts[] = {
    {MAGIC(ANYWHERE, "# Samples: "), "what `perf report` prints",
     "give ccviz the perf.data, or what `perf script` prints"},
    {MAGIC(ANYWHERE, "[tid/pid]"), "what `perf sched timehist` prints",
     "give ccviz the perf.data, or what `perf script` prints"},
    {MAGIC(ANYWHERE, "Runtime ms"), "what `perf sched latency` prints",
     "give ccviz the perf.data, or what `perf script` prints"},
    {MAGIC(ANYWHERE, "Performance counter stats"), "what `perf stat` prints", RECORD_AGAIN},
    {MAGIC(ANYWHERE, "\n@["), "what bpftrace prints",
     "fold its stacks with FlameGraph's stackcollapse-bpftrace.pl"},
    {MAGIC(ANYWHERE, "FUNCTION:NAME"), "what DTrace prints",
     "fold its stacks with FlameGraph's stackcollapse.pl"},
    {MAGIC(ANYWHERE, "Full thread dump"), "a Java thread dump",
     "fold it with FlameGraph's stackcollapse-jstack.pl"},
    {MAGIC(ANYWHERE, "<svg"), "a picture", "name the trace or the folded stacks that it was drawn from"},
};

static const struct foreign_format *find_among(const struct foreign_format *list, size_t count,
                                               const struct input *input)
{
    for (const struct foreign_format *format = list; format < list + count; format++)
        if (format->offset == ANYWHERE
                ? memmem(input->bytes, MIN(input->size, TOP_BYTES), format->magic, format->magic_size) != NULL
                : input->size >= format->offset + format->magic_size &&
                      memcmp(input->bytes + format->offset, format->magic, format->magic_size) == 0)
            return format;
    return NULL;
}

static bool is_foreign(const struct input *input)
{
    return find_among(formats, COUNT_OF(formats), input);
}

static bool is_foreign_text(const struct input *input)
{
    return find_among(texts, COUNT_OF(texts), input);
}

static struct ccviz_error *refuse(const struct input *input, const struct read_options *options,
                                  struct event_sink *sink)
{
    (void)options, (void)sink;
    const struct foreign_format *format =
        find_among(formats, COUNT_OF(formats), input) ?: find_among(texts, COUNT_OF(texts), input);
    if (!format)
        return input_check(input);
    return error_new("it is %s, which ccviz cannot read; %s", format->what, format->remedy);
}

const struct reader foreign_reader = {"foreign", is_foreign, refuse};
const struct reader foreign_text_reader = {"foreign text", is_foreign_text, refuse};
