// Perf maps and jitdumps, and the runtimes' ways of naming functions in them.
#include "symbols/jit.h"

#include "base/bounds.h"
#include "base/cursor.h"
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

enum {
    LARGEST_MAP_BYTES = 256 << 20,
    MOST_DUMP_RECORDS = 4 << 20,
    DUMP_MAGIC = 0x4a695444,
    DUMP_RECORD_HEADER_BYTES = 16,
    DUMP_CODE_LOAD = 0,
    DUMP_CODE_MOVE = 1,
};

// The last number on a line of /proc/PID/status.
static int64_t status_number(const char *status, const char *label, int64_t otherwise)
{
    const char *line = status ? strstr(status, label) : NULL;
    const char *tab = line ? memrchr(line, '\t', strcspn(line + 1, "\n") + 1) : NULL;
    return tab ? strtoll(tab, NULL, 10) : otherwise;
}

void jit_find_folder(struct jit_files *jit, int32_t pid, const char *root)
{
    AUTO_FREE char *status = *root ? file_text("/proc/%d/status", pid) : NULL;
    AUTO_FREE char *folder = string_format("%s/tmp", status ? root : "");
    jit->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    jit->pid = status_number(status, "\nNSpid:", jit->pid);
    jit->owner = status_number(status, "\nUid:", -1);
}

bool jit_is_dump(const char *path)
{
    return fnmatch("jit-[0-9]*.dump", basename(path), 0) == 0;
}

void jit_open_dump(struct jit_files *jit, const char *root, const char *path)
{
    AUTO_FREE char *rooted = string_format("%s%s", root, path);
    struct stat status;
    if (jit->dump < 0)
        jit->dump = open_regular_file(AT_FDCWD, rooted, O_NOFOLLOW, &status);
    if (jit->dump < 0) // the process may have ended
        jit->dump = open_regular_file(AT_FDCWD, path, O_NOFOLLOW, &status);
}

void jit_close(struct jit_files *jit)
{
    close_descriptor(&jit->folder);
    close_descriptor(&jit->dump);
}

// Anyone may leave a file in /tmp under another process's number.
static bool is_trusted(const struct jit_files *jit, const struct stat *status)
{
    return jit->owner == (uid_t)-1 || !status->st_uid || status->st_uid == jit->owner;
}

static bool read_map(const struct jit_files *jit, struct symbol_table *table)
{
    AUTO_FREE char *name = string_format("perf-%d.map", jit->pid);
    struct stat status;
    AUTO_CLOSE int descriptor = open_regular_file(jit->folder, name, O_NOFOLLOW, &status);
    if (descriptor < 0 || !is_trusted(jit, &status))
        return false;
    struct buffer text = {0};
    read_regular_file(descriptor, &status, LARGEST_MAP_BYTES, &text);
    symbol_table_add_perf_map(table, buffer_steal(&text));
    return true;
}

// As in a map, the later of two names for an address counts.
static void take_dump_record(struct symbol_table *table, struct map *loaded, uint32_t kind, struct cursor *in)
{
    cursor_skip(in, 2 * sizeof(uint32_t) + sizeof(uint64_t)); // pid, tid and mapping
    if (kind == DUMP_CODE_MOVE)
        cursor_skip(in, sizeof(uint64_t)); // where it was
    uint64_t start = cursor_u64(in), size = cursor_u64(in), serial = cursor_u64(in);
    const char *name = kind == DUMP_CODE_LOAD ? cursor_string(in) : "";
    if (*name) {
        map_put(loaded, serial, table->texts.count);
        array_push(&table->texts, string_copy(name));
    }
    uint32_t text = map_get(loaded, serial);
    if (!in->overran && text != MAP_ABSENT && size)
        array_push(&table->symbols,
                   {start, start + size, table->texts.items[text], table->symbols.count, true});
}

// Most of a dump is machine code, so only the start of each record is read.
static bool read_dump(const struct jit_files *jit, struct symbol_table *table)
{
    uint8_t bytes[MAX_NAME_BYTES];
    struct stat status;
    if (fstat(jit->dump, &status) != 0 || !is_trusted(jit, &status))
        return false;
    ssize_t got = pread(jit->dump, bytes, sizeof bytes, 0);
    struct cursor in = cursor_over(bytes, MAX(got, 0), false);
    if (cursor_u32(&in) != DUMP_MAGIC)
        return false;
    cursor_skip(&in, sizeof(uint32_t)); // its version
    AUTO(map_free) struct map loaded = {0};
    off_t at = cursor_u32(&in);
    for (int count = 0; count < MOST_DUMP_RECORDS && (got = pread(jit->dump, bytes, sizeof bytes, at)) > 0;
         count++) {
        in = cursor_over(bytes, got, false);
        uint32_t kind = cursor_u32(&in), size = cursor_u32(&in);
        if (size < DUMP_RECORD_HEADER_BYTES)
            break;
        cursor_skip(&in, sizeof(uint64_t)); // its time
        struct cursor body = cursor_take(&in, size - DUMP_RECORD_HEADER_BYTES);
        if (kind == DUMP_CODE_LOAD || kind == DUMP_CODE_MOVE)
            take_dump_record(table, &loaded, kind, &body);
        at += size;
    }
    return true;
}

bool jit_read_symbols(const struct jit_files *jit, struct symbol_table *table)
{
    bool has_map = read_map(jit, table);
    return read_dump(jit, table) || has_map;
}

// "JS:*parse /app/main.js:12:5", where the mark before the name is the tier.
static bool parse_v8(const char *symbol, struct jit_function *function)
{
    static const char *const tags[] = {
        "JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:"};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (starts_with(symbol, tags[i]))
            name = symbol + strlen(tags[i]);
    if (!name)
        return false;
    name += strspn(name, "*~^+'");
    const char *space = strstr(name, " /") ?: strstr(name, " file://") ?: strrchr(name, ' ');
    size_t length = space ? (size_t)(space - name) : strlen(name);
    const char *place = space ? space + 1 : "";
    function->file = string_copy(starts_with(place, "file://") ? place + strlen("file://") : place);
    for (int numbers = 0; numbers < 2; numbers++) { // the column, then the line
        char *colon = strrchr(function->file, ':');
        if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
            break;
        function->line = strtoul(colon + 1, NULL, 10);
        *colon = '\0';
    }
    function->name = length ? string_copy_part(name, length)
                            : string_format("(anonymous at %s:%u)", basename(function->file), function->line);
    return true;
}

// "py::Parser.feed:/app/main.py"
static bool parse_python(const char *symbol, struct jit_function *function)
{
    const char *name = starts_with(symbol, "py::") ? symbol + strlen("py::") : "", *colon = strchr(name, ':');
    if (colon)
        *function = (struct jit_function){string_copy_part(name, colon - name), string_copy(colon + 1)};
    return colon;
}

// .NET's "void [App] App.Parser::Feed(int32)[OptimizedTier1]", and Java's "void app.Parser.feed(int)".
static char *method_name(const char *symbol)
{
    const char *parameters = strchr(symbol, '('), *end = strrchr(symbol, ')');
    const char *space = parameters ? memrchr(symbol, ' ', parameters - symbol) : NULL;
    bool is_method = space && end > parameters && memchr(space, '.', parameters - space);
    return is_method ? string_copy_part(space + 1, end - space) : string_copy(symbol);
}

struct jit_function jit_function_of(const char *symbol)
{
    struct jit_function function = {0};
    if (!parse_v8(symbol, &function) && !parse_python(symbol, &function))
        function.name = method_name(symbol);
    if (function.file && !*function.file)
        free(STEAL(function.file));
    return function;
}

void jit_function_free(struct jit_function *function)
{
    free(function->name);
    free(function->file);
}
