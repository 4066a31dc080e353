// Writes a perf.data.
#include "bench/generate/perf_file.h"

#include "formats/perf/record.h"

#include <sys/mman.h>
#include <sys/stat.h>

enum {
    DATA_OFFSET = 4096, // leaves room for the header, which is written last
    HEADER_BYTES = 104,
    TRAILER_BYTES = 32, // thread, time, core and id, all zero as in the records that perf makes up
    FEATURE_TRACING_DATA = 1,
    FEATURE_NRCPUS = 7,
};

void perf_file_add_event(struct perf_file *file, uint32_t type, uint64_t config, uint64_t more_fields)
{
    file->attrs[file->attr_count++] = (struct perf_event_attr){
        .type = type,
        .size = sizeof(struct perf_event_attr),
        .config = config,
        .sample_period = 1,
        .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                       PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | more_fields,
        .sample_id_all = true,
    };
    fseek(file->stream, DATA_OFFSET, SEEK_SET);
}

static void add_header(struct perf_file *file, uint32_t type, size_t size)
{
    struct perf_event_header header = {type, PERF_RECORD_MISC_USER, sizeof header + size};
    fwrite(&header, sizeof header, 1, file->stream);
}

void perf_file_add_sample(struct perf_file *file, struct sample_origin origin, const struct buffer *more)
{
    add_header(file, PERF_RECORD_SAMPLE, sizeof origin + more->size);
    fwrite(&origin, sizeof origin, 1, file->stream);
    fwrite(more->bytes, more->size, 1, file->stream);
}

static void add_named_record(struct perf_file *file, uint32_t type, const void *fields, size_t size,
                             const char *name)
{
    AUTO_BUFFER struct buffer body = {0};
    buffer_add(&body, fields, size);
    buffer_text(&body, name);
    buffer_fill(&body, 0, sizeof(uint64_t) - body.size % sizeof(uint64_t) + TRAILER_BYTES);
    add_header(file, type, body.size);
    fwrite(body.bytes, body.size, 1, file->stream);
}

void perf_file_name_thread(struct perf_file *file, uint32_t pid, uint32_t tid, const char *name)
{
    uint32_t fields[] = {pid, tid};
    add_named_record(file, PERF_RECORD_COMM, fields, sizeof fields, name);
}

void perf_file_map(struct perf_file *file, uint32_t pid, uint64_t start, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    uint64_t fields[] = {map_key(pid, pid),
                         start,
                         status.st_size,
                         0,
                         0,
                         status.st_ino,
                         0,
                         map_key(MAP_PRIVATE, PROT_READ | PROT_EXEC)};
    add_named_record(file, PERF_RECORD_MMAP2, fields, sizeof fields, path);
}

void perf_file_end_round(struct perf_file *file)
{
    add_header(file, TOOL_RECORD_FINISHED_ROUND, 0);
}

static void add_section(struct buffer *out, uint64_t offset, uint64_t size)
{
    buffer_u64(out, offset);
    buffer_u64(out, size);
}

void perf_file_finish(struct perf_file *file, unsigned cores, const struct buffer *tracing_data)
{
    const uint64_t section_bytes = 2 * sizeof(uint64_t), entry_bytes = sizeof *file->attrs + section_bytes;
    uint64_t data_end = ftell(file->stream),
             features_at = data_end + (tracing_data->size ? 2 : 1) * section_bytes;
    AUTO_BUFFER struct buffer tail = {0}, head = {0};
    if (tracing_data->size)
        add_section(&tail, features_at, tracing_data->size);
    add_section(&tail, features_at + tracing_data->size, 2 * sizeof(uint32_t));
    buffer_add(&tail, tracing_data->bytes, tracing_data->size);
    buffer_u32(&tail, cores);
    buffer_u32(&tail, cores);
    fwrite(tail.bytes, tail.size, 1, file->stream);

    buffer_text(&head, HOST_IS_BIG_ENDIAN ? "2ELIFREP" : "PERFILE2");
    buffer_u64(&head, HEADER_BYTES);
    buffer_u64(&head, entry_bytes);
    add_section(&head, HEADER_BYTES + file->attr_count * sizeof(uint64_t), file->attr_count * entry_bytes);
    add_section(&head, DATA_OFFSET, data_end - DATA_OFFSET);
    add_section(&head, 0, 0);
    buffer_u64(&head, 1 << FEATURE_NRCPUS | (tracing_data->size ? 1 << FEATURE_TRACING_DATA : 0));
    buffer_fill(&head, 0, HEADER_BYTES - head.size);
    for (size_t i = 0; i < file->attr_count; i++)
        buffer_u64(&head, i + 1);
    for (size_t i = 0; i < file->attr_count; i++) {
        buffer_add(&head, &file->attrs[i], sizeof *file->attrs);
        add_section(&head, HEADER_BYTES + i * sizeof(uint64_t), sizeof(uint64_t));
    }
    fseek(file->stream, 0, SEEK_SET);
    fwrite(head.bytes, head.size, 1, file->stream);
    if (ferror(file->stream) | fclose(file->stream)) {
        perror("cannot write the trace");
        exit(EXIT_FAILURE);
    }
}
