// Visual Studio's summary reports: what each calls its columns, and how it prints them.
#include "views/exports/summaries.h"

#include "analyzer/export/breakdown.h"
#include "analyzer/export/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "render/terminal/print.h"

#include <inttypes.h>

// A list of these ends with {0}.
struct summary_field {
    const char *heading, *attribute; // in CSV and in XML
    const char *key;                 // of the query's column; NULL where ccviz has no such figure
    const char *if_unknown;          // NULL leaves it empty
};

// clang-format off
#define FUNCTION_NAME {"Function Name", "FunctionName", "name"}
#define INCLUSIVE {"Inclusive Samples", "InclSamples", "inclusive_samples"}
#define EXCLUSIVE {"Exclusive Samples", "ExclSamples", "exclusive_samples"}
#define INCLUSIVE_PERCENT {"Inclusive Samples %", "InclSamplesPercent", "inclusive_percent"}
#define EXCLUSIVE_PERCENT {"Exclusive Samples %", "ExclSamplesPercent", "exclusive_percent"}
#define SAMPLES INCLUSIVE, EXCLUSIVE, INCLUSIVE_PERCENT, EXCLUSIVE_PERCENT
#define SOURCE_FILE {"Source File", "SourceFile", "source_file"}
#define FUNCTION_LINE {"Function Line Number", "LineNumber", "function_line", "0"}
#define FUNCTION_ADDRESS {"Function Address", "FunctionAddress", "function_address", "0x00000000"}
#define PROCESS {"Process Name", "ProcessName", "process"}, {"Process ID", "PID", "pid"}
#define ORIGIN {"Module Name", "ModuleName", "module"}, {"Module Path", "ModulePath", "module_path"}, PROCESS
#define FUNCTION FUNCTION_NAME, SAMPLES, SOURCE_FILE, FUNCTION_LINE, FUNCTION_ADDRESS, ORIGIN
#define LINE FUNCTION_NAME, EXCLUSIVE, EXCLUSIVE_PERCENT, \
    {"Source Line Begin", "SourceLineBegin", "line", "0"}, {"Source Character Begin", "SourceCharBegin", NULL, "0"}, \
    {"Source Line End", "SourceLineEnd", "line", "0"}, {"Source Character End", "SourceCharEnd", NULL, "0"}, \
    FUNCTION_ADDRESS, FUNCTION_LINE, SOURCE_FILE, ORIGIN, {"Line Name", "LineName", "line_name"}
#define TIMES {"Begin Time", "BeginTime", "begin_ns"}, {"End Time", "EndTime", "end_ns"}
#define LIFE {"Unique ID", "UniqueID", "unique_id"}, {"ID", "ID", "id"}, {"Name", "Name", "name"}, TIMES
#define FIELDS(...) (const struct summary_field[]){__VA_ARGS__, {0}}

const struct summary summaries[SUMMARY_COUNT] = {
    {"CallerCallee", "CallerCallee", true, breakdown_by_relative,
     FIELDS({"Type", "Type", "role"}, FUNCTION, {"Root Function Name", "RootFunctionName", "root"})},
    {"CallTree", "CallTree", true, breakdown_by_path, // a field with no heading is in XML alone
     FIELDS({"Level", "Level", "level"}, FUNCTION_NAME, SAMPLES, {"Module Name", "ModuleName", "module"},
            {NULL, "SourceFile", "source_file"}, {NULL, "LineNumber", "function_line", "0"},
            {NULL, "ModulePath", "module_path"}, {NULL, "FunctionAddress", "function_address", "0x00000000"},
            {NULL, "ProcessName", "process"}, {NULL, "PID", "pid"})},
    {"Function", "Function", true, breakdown_by_function, FIELDS(FUNCTION)},
    {"Header", "Header", false, list_facts, FIELDS({"Name", "Name", "name"}, {"Value", "Value", "value"})},
    {"IP", "IP", true, breakdown_by_instruction,
     FIELDS(LINE, {"Instruction Address", "InstructionAddress", "address"})},
    {"Line", "Line", true, breakdown_by_line, FIELDS(LINE)},
    {"Marks", "Mark", false, list_marks,
     FIELDS({"Mark ID", "MarkID", "id"}, {"Mark Name", "MarkName", "name"}, {"Timestamp", "Timestamp", "begin_ns"},
            {"End Time", "EndTime", "end_ns"}, {"Thread ID", "ThreadID", "tid"})},
    {"Module", "Module", true, breakdown_by_module,
     FIELDS({"Module Name", "ModuleName", "name"}, {"Module Path", "ModulePath", "module_path"}, PROCESS, SAMPLES)},
    {"Process", "Process", false, list_processes, FIELDS(LIFE)},
    {"ProcessThread", "ProcessThread", false, list_threads,
     FIELDS({"Process Unique ID", "ProcessUniqueID", "process_unique_id"}, PROCESS,
            {"Thread Unique ID", "ThreadUniqueID", "unique_id"}, {"Thread Name", "ThreadName", "name"},
            {"Thread ID", "ThreadID", "id"}, TIMES, INCLUSIVE, INCLUSIVE_PERCENT)},
    {"Thread", "Thread", false, list_threads, FIELDS(LIFE)},
};
// clang-format on

static void print_value(struct buffer *out, enum column_type type, struct cell cell, enum summary_style style)
{
    if (type == COLUMN_TEXT)
        (style == SUMMARY_CSV ? print_csv_text : text_add_markup)(out, cell.text);
    else if (type == COLUMN_PERCENT)
        buffer_printf(out, "%.2f", cell.real);
    else if (type == COLUMN_ADDRESS)
        buffer_printf(out, "0x%08" PRIX64, (uint64_t)cell.integer);
    else if (type == COLUMN_TIME)
        buffer_printf(out, "%" PRId64 ".%06" PRId64, cell.integer / NS_PER_MS, cell.integer % NS_PER_MS);
    else if (type == COLUMN_COUNT && style == SUMMARY_XML)
        buffer_text(out, format_count(cell.integer).text);
    else
        buffer_printf(out, "%" PRId64, cell.integer);
}

static void print_row(struct buffer *out, const struct summary *summary, const struct table *table,
                      const struct row *row, const int *columns, enum summary_style style)
{
    bool is_xml = style != SUMMARY_CSV;
    if (is_xml)
        buffer_printf(out, "    <%s", summary->element);
    for (const struct summary_field *field = summary->fields; field->attribute; field++, columns++) {
        if (is_xml)
            buffer_printf(out, " %s=\"", field->attribute);
        else if (!field->heading)
            continue;
        struct cell cell = *columns < 0 ? CELL_NULL : table_get(table, row, *columns);
        if (cell.known)
            print_value(out, table->columns.items[*columns].is.type, cell, style);
        else
            buffer_text(out, field->if_unknown ?: "");
        buffer_text(out, is_xml ? "\"" : ",");
    }
    buffer_text(out, is_xml ? "/>\n" : "\n");
}

void summary_print(struct buffer *out, const struct summary *summary, const struct profile *profile,
                   enum summary_style style)
{
    AUTO_TABLE struct table *table = summary->query(profile);
    AUTO_ARRAY ARRAY(int) columns = {0};
    for (const struct summary_field *field = summary->fields; field->attribute; field++) {
        array_push(&columns, field->key ? table_find_column(table, field->key) : -1);
        if (style == SUMMARY_CSV && field->heading)
            buffer_printf(out, "%s,", field->heading);
    }
    if (style == SUMMARY_CSV)
        buffer_text(out, "\n");
    else
        buffer_printf(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<PerformanceReport>\n  <%sSummary>\n",
                      summary->name);
    array_each (row, &table->rows)
        print_row(out, summary, table, row, columns.items, style);
    if (style != SUMMARY_CSV)
        buffer_printf(out, "  </%sSummary>\n</PerformanceReport>\n", summary->name);
}
