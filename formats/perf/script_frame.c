// Tells an event's frame from the columns beside it.
#include "formats/perf/script_frame.h"

static const char *const trailer_labels[] = {" ABI:", " ilen: ", " insn: ", " \t IPC: ", " => "};

bool take_frame_address(struct span *text, uint64_t *address)
{
    take_blanks(text);
    return take_hex(text, address) && (take_blanks(text) || span_is_empty(*text));
}

bool is_frame_text(struct span text)
{
    uint64_t address;
    // -F +brstackinsn lists instructions under their addresses.
    return take_frame_address(&text, &address) && !span_begins(text, SPAN("insn: ")) &&
           !span_begins(text, SPAN("ilen: "));
}

bool is_stack_trailer(struct span line)
{
    for (size_t i = 0; i < COUNT_OF(trailer_labels); i++)
        if (span_begins(line, span_of(trailer_labels[i])))
            return true;
    return false;
}

static bool is_hex(struct span word)
{
    uint64_t number;
    return span_size(word) <= 2 * sizeof number && take_hex(&word, &number) && span_is_empty(word);
}

static struct span next_word(struct span *text)
{
    take_blanks(text);
    return take_word(text);
}

const char *first_address_column(struct span text)
{
    while (!span_is_empty(text)) {
        const char *start = text.at;
        if (is_hex(next_word(&text)) && text.at - start >= IP_COLUMNS)
            return start;
    }
    return text.end;
}

static bool is_page_size(struct span word)
{
    int64_t size;
    return span_equal(word, SPAN("N/A")) ||
           (take_number(&word, INT16_MAX, &size) && span_size(word) == 1 && is_one_of(*word.at, "BKMGT"));
}

static bool is_branch(struct span word) // "FROM/TO/P/-/-/0"
{
    return span_find(word, SPAN("/P/")) || span_find(word, SPAN("/M/")) || span_find(word, SPAN("/-/"));
}

// Whether a symbol or a module comes next, and not a later column.
static bool starts_name(struct span text)
{
    const char *start = text.at;
    struct span word = next_word(&text);
    return !span_is_empty(word) && word.at - start == 1 && *word.at != '|' && !is_page_size(word) &&
           first_address_column((struct span){start, word.end}) == word.end;
}

// An addr may have a symbol too, so the ip is the last address that has one, or else the last of all.
static const char *find_ip(struct span text, bool needs_name)
{
    const char *named = NULL, *last = NULL;
    while ((text.at = first_address_column(text)) < text.end) {
        last = text.at;
        next_word(&text);
        named = starts_name(text) ? last : named;
    }
    return named || needs_name ? named : last;
}

// In text whose blanks were squeezed, addresses before the ip can only be told by the symbol after them.
static const char *find_unaligned_ip(struct span text)
{
    const char *ip = is_frame_text(text) ? text.at : NULL;
    for (next_word(&text); ip;) {
        const char *start = text.at;
        if (!is_hex(next_word(&text)) || !starts_name(text) || span_begins(text, SPAN(" (")))
            break;
        ip = start;
    }
    return ip;
}

// The end of the first " (/path)" or " ([name])"; NULL with none.
static const char *module_end(struct span frame)
{
    while (take_past(&frame, SPAN(" ("))) {
        if (span_is_empty(frame) || !is_one_of(*frame.at, "/["))
            continue;
        const char *at = frame.at;
        for (int depth = 1; at < frame.end && depth; at++)
            depth += (*at == '(') - (*at == ')');
        if (at[-1] == ')' && (at == frame.end || is_blank(*at) || hex_digit(*at) >= 0))
            return at;
        frame.at = at;
    }
    return NULL;
}

static const char *symbol_end(struct span frame)
{
    next_word(&frame);
    for (struct span rest = frame; !span_is_empty(rest); frame = rest) {
        struct span word = drop_word(&rest);
        drop_blanks(&rest);
        bool is_phys_addr = is_hex(word) && frame.end - rest.end >= IP_COLUMNS - 1;
        if (!is_phys_addr && !is_page_size(word) && !is_branch(word))
            break;
    }
    return frame.end;
}

struct span find_own_frame(struct span text, bool is_tracepoint)
{
    for (size_t i = 0; i < COUNT_OF(trailer_labels) && !is_tracepoint; i++)
        text.end = span_find(text, span_of(trailer_labels[i])) ?: text.end;
    text.at = find_ip(text, is_tracepoint) ?: (is_tracepoint ? NULL : find_unaligned_ip(text)) ?: text.end;
    text.end = module_end(text) ?: symbol_end(text);
    return text;
}
