// Writes what `perf record -g` would for a busy server, with made-up call chains through a real program's
// code. usage: perf_samples PROGRAM SAMPLES FILE
#include "base/file.h"
#include "base/map.h"
#include "bench/generate/perf_file.h"

#include <elf.h>
#include <string.h>

enum {
    CORES = 8,
    THREADS = 100,
    PID = 1000,
    PERIOD_NS = 250000,
    ROUND_SAMPLES_PER_CORE = 1024,
    CALL_SITES = 5000,
    HOT_INSTRUCTIONS = 16, // in each leaf
    SHALLOWEST = 8,
    DEEPEST = 32,
    LOAD_ADDRESS = 0x10000000,
};

static Elf64_Phdr code_segment(const struct buffer *program)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)program->bytes;
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(program->bytes + header->e_phoff);
    while (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        segment++;
    return *segment;
}

// Walks down a call tree in which each function mostly calls one other, so that some paths are hot and most
// rare.
static uint64_t add_callchain(struct buffer *out, Elf64_Phdr code, uint64_t sample)
{
    uint64_t addresses[DEEPEST], site = 0;
    size_t depth = 0;
    do {
        uint64_t luck = hash_mix(hash_mix(sample, depth), 1) % 64;
        site = hash_mix(hash_mix(site, depth), luck < 4 ? luck + 1 : 0) % CALL_SITES;
        addresses[depth++] =
            LOAD_ADDRESS + code.p_offset + hash_mix(site, 2) % (code.p_filesz - HOT_INSTRUCTIONS);
    } while (depth < SHALLOWEST || (depth < DEEPEST && site % 8));
    uint64_t ip = addresses[depth - 1] += hash_mix(sample, 3) % HOT_INSTRUCTIONS;
    buffer_u64(out, depth + 1);
    buffer_u64(out, PERF_CONTEXT_USER);
    while (depth)
        buffer_u64(out, addresses[--depth]);
    return ip;
}

int main(int count, char **words)
{
    AUTO_BUFFER struct buffer program = {0}, callchain = {0};
    AUTO_FREE char *path = count == 4 ? realpath(words[1], NULL) : NULL;
    AUTO_ERROR struct ccviz_error *error = path ? file_read(path, &program) : NULL;
    bool is_program = program.size > SELFMAG && memcmp(program.bytes, ELFMAG, SELFMAG) == 0;
    struct perf_file file = {is_program && !error ? fopen(words[3], "w") : NULL};
    if (!file.stream) {
        fputs("usage: perf_samples PROGRAM SAMPLES FILE\n", stderr);
        return EXIT_FAILURE;
    }
    perf_file_add_event(&file, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, PERF_SAMPLE_CALLCHAIN);
    for (uint32_t thread = 0; thread < THREADS; thread++)
        perf_file_name_thread(&file, PID, PID + thread, "server");
    perf_file_map(&file, PID, LOAD_ADDRESS, path);
    Elf64_Phdr code = code_segment(&program);
    const uint64_t round_samples = CORES * ROUND_SAMPLES_PER_CORE;
    for (uint64_t sample = 0, samples = strtoull(words[2], NULL, 10); sample < samples; sample++) {
        uint64_t core = sample / ROUND_SAMPLES_PER_CORE % CORES;
        uint64_t tick = sample / round_samples * ROUND_SAMPLES_PER_CORE + sample % ROUND_SAMPLES_PER_CORE + 1;
        buffer_clear(&callchain);
        uint64_t ip = add_callchain(&callchain, code, sample);
        struct sample_origin origin = {
            1, ip, PID, PID + (tick * CORES + core) % THREADS, tick * PERIOD_NS + core, core, PERIOD_NS};
        perf_file_add_sample(&file, origin, &callchain);
        if ((sample + 1) % round_samples == 0)
            perf_file_end_round(&file);
    }
    perf_file_finish(&file, CORES, &(struct buffer){0});
    return EXIT_SUCCESS;
}
