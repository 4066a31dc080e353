// Where binaries and their separate debug files are looked for. Each function gives NULL where it finds none.
#pragma once

#include "symbols/elf_file.h"

// A file of perf's build-id cache; `kind` is "elf", "debug", "vdso" or "kallsyms". The caller frees the path.
NEVER_NULL char *perf_cache_path(const struct build_id *id, const char *kind);
struct elf_file *search_perf_cache(const struct build_id *id, const char *kind);

// `root` is "" or, for a process in another mount namespace, "/proc/PID/root".
struct elf_file *search_debug_by_build_id(const char *root, const struct build_id *id);
struct elf_file *search_debug_file(const char *root, const char *path, const struct elf_file *binary);

// The name of a link to the program at `path`, beside it, on the PATH or in the current folder, that the
// kernel would shorten to `thread_name`. The caller frees it.
char *search_link(const char *root, const char *path, const char *thread_name);
