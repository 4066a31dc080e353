// Tells the user's own functions from the rest, by where they were built from and installed.
#include "analyzer/profile/my_code.h"

#include "base/text.h"

#include <fnmatch.h>

// Each list ends with NULL, and holds starts of texts unless it says otherwise.
static const char *const library_folders[] = {"/lib/",    "/lib32/", "/lib64/",     "/usr/lib",   "/system/",
                                              "/vendor/", "/apex/",  "/nix/store/", "/snap/core", NULL};

static const char *const runtime_modules[] = {
    "libc.so",  "libc-2.", "libm.so",    "libm-2.",   "libpthread", "libdl.so",    "librt.so",
    "ld-linux", "ld-2.",   "ld-musl",    "libstdc++", "libc++",     "libgcc_s",    "libgomp",
    "libjvm.",  "[vdso]",  "linux-vdso", "vdso",      "[vsyscall]", "[kernel",     "vmlinux",
    "uprobes",  "libjli.", "libjava.",   "libpython", "libnode.",   "libcoreclr.", NULL};

// Globs: programs that run the user's code.
static const char *const interpreters[] = {
    "node", "nodejs", "java", "python", "python[23]", "python[23].[0-9]*", NULL};

// Anywhere in the path.
static const char *const framework_sources[] = {"/usr/include/",
                                                "/usr/local/include/",
                                                "/usr/lib/",
                                                "/include/c++/",
                                                "/rustc/",
                                                "/.cargo/registry/",
                                                "/go/pkg/mod/",
                                                "/usr/local/go/src/",
                                                "/sysdeps/",
                                                "/rust/deps/",
                                                "/.cargo/git/",
                                                "/.rustup/",
                                                "/node_modules/",
                                                "/lib/python2.",
                                                "/lib/python3.",
                                                "/site-packages/",
                                                NULL};

static const char *const runtime_functions[] = {"std::",   "__gnu_cxx::", "core::",   "alloc::", "<std::",
                                                "<core::", "<alloc::",    "runtime.", "java/",   "java.",
                                                "Ljava/",  "jdk/",        "jdk.",     "sun/",    "sun.",
                                                "Lsun/",   "__libc_",     "__GI_",    NULL};

// What a JIT's map calls the runtime's own code, and the files of a runtime's built-in modules.
static const char *const generated_helpers[] = {
    "Builtin:",     "BytecodeHandler:", "Stub:",  "Handler:", "RegExp:", "Interpreter",
    "StubRoutines", "I2C/C2I",          "vtable", "itable",   "stub<",   NULL};
static const char *const built_in_sources[] = {"node:", "<frozen ", NULL};

// Whole names: what starts a process or a thread, even where it is linked into the program.
static const char *const entry_functions[] = {"_start", "start_thread", "clone", "__clone",
                                              "clone3", "__clone3",     NULL};

static bool contains(const char *text, const char *part)
{
    return strstr(text, part);
}

static bool equals(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

static bool matches(const char *text, const char *glob)
{
    return fnmatch(glob, text, 0) == 0;
}

static bool any(bool (*test)(const char *, const char *), const char *text, const char *const *list)
{
    for (; text && *list; list++)
        if (test(text, *list))
            return true;
    return false;
}

// A program is the user's wherever it is installed; a library is not, where the distribution put it.
static bool is_system_module(struct function_facts facts)
{
    return facts.kind == MODULE_KERNEL || any(starts_with, facts.module, runtime_modules) ||
           any(matches, facts.module, interpreters) ||
           (any(starts_with, facts.module_path, library_folders) &&
            strstr(basename(facts.module_path), ".so"));
}

static bool is_usually_mine(struct function_facts facts, bool module_has_sources)
{
    // In a module built with debug information, code that has none was linked in from elsewhere.
    if (is_system_module(facts) || (module_has_sources && !facts.file))
        return false;
    if (facts.kind == MODULE_JIT && any(starts_with, facts.name, generated_helpers))
        return false;
    return !ends_with(facts.name, "@plt") && !any(starts_with, facts.file, built_in_sources) &&
           !any(contains, facts.file, framework_sources) &&
           !any(starts_with, facts.name, runtime_functions) && !any(equals, facts.name, entry_functions) &&
           !(equals(facts.name, "[unknown]") && !facts.module_path);
}

static bool is_named_by(struct text_list globs, struct function_facts facts)
{
    const char *texts[] = {facts.name, facts.module, facts.module_path, facts.file,
                           facts.file ? basename(facts.file) : NULL};
    for (size_t glob = 0; glob < globs.count; glob++)
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            if (texts[i] && fnmatch(globs.items[glob], texts[i], 0) == 0)
                return true;
    return false;
}

bool *my_code_find(const struct model *model, struct text_list globs)
{
    AUTO_FREE bool *has_sources = allocate(module_count(model), sizeof *has_sources);
    for (uint32_t function = 0; function < function_no_stack(model); function++) {
        struct function_facts facts = function_describe(model, function);
        has_sources[module_of(model, function)] |= facts.file && is_usually_mine(facts, true);
    }
    bool *mine = allocate(function_count(model), sizeof *mine);
    for (uint32_t function = 0; function < function_no_stack(model); function++) {
        struct function_facts facts = function_describe(model, function);
        mine[function] = !function_is_truncation(model, function) &&
                         (globs.count ? is_named_by(globs, facts)
                                      : is_usually_mine(facts, has_sources[module_of(model, function)]));
    }
    return mine;
}
