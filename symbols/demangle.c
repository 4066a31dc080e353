// Demangling, by libiberty.
#include "symbols/demangle.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "base/text.h"

#define HAVE_DECL_BASENAME 1 // or libiberty declares its own
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

enum {
    LONGEST_DEMANGLED_SYMBOL =
        16384 // libiberty takes some 72 bytes of stack for each byte, and so stops at 1,024
};

struct demangling {
    struct buffer name;
    jmp_buf too_long; // a short symbol can refer back to itself so often that its name would fill all memory
};

static void add_piece(const char *piece, size_t length, void *context)
{
    struct demangling *demangling = context;
    if (demangling->name.size + length > MAX_NAME_BYTES)
        longjmp(demangling->too_long, 1);
    buffer_add(&demangling->name, piece, length);
}

static bool demangle(const char *symbol, int options, struct demangling *demangling)
{
    if (setjmp(demangling->too_long))
        return false;
    // Rust goes first: its older symbols are valid C++ ones too.
    if (rust_demangle_callback(symbol, DMGL_NO_OPTS, add_piece, demangling))
        return !(options & DMGL_PARAMS); // they hold none
    buffer_clear(&demangling->name);
    int limit = strlen(symbol) <= LONGEST_DEMANGLED_SYMBOL ? DMGL_NO_RECURSE_LIMIT : 0;
    return cplus_demangle_v3_callback(symbol, options | limit, add_piece, demangling);
}

static void drop_suffixes(char *symbol)
{
    static const char *const suffixes[] = {".part.",     ".isra.", ".constprop.",
                                           ".lto_priv.", ".llvm.", ".cold."};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *suffix = strstr(symbol, suffixes[i]);
        const char *number = suffix ? suffix + strlen(suffixes[i]) : "";
        if (suffix != symbol && *number >= '0' && *number <= '9')
            *suffix = '\0';
    }
    if (ends_with(symbol, ".cold"))
        *strrchr(symbol, '.') = '\0';
}

static char *demangled(const char *symbol, int options)
{
    AUTO_FREE char *plain = string_copy_part(symbol, MIN(strcspn(symbol, "@"), MAX_NAME_BYTES));
    drop_suffixes(plain);
    struct demangling demangling = {0};
    const char *name = demangle(plain, options, &demangling) ? buffer_string(&demangling.name)
                       : options & DMGL_PARAMS               ? NULL
                                                             : plain;
    char *whole = name ? string_format("%s%s", name, ends_with(symbol, "@plt") ? "@plt" : "") : NULL;
    buffer_free(&demangling.name);
    return whole;
}

char *function_name_of(const char *symbol)
{
    return demangled(symbol, DMGL_NO_OPTS);
}

char *function_signature_of(const char *symbol)
{
    return *symbol == '_' ? demangled(symbol, DMGL_PARAMS | DMGL_RET_DROP) : NULL;
}
