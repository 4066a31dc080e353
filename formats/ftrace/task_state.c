// What a switch's prev_state means.
#include "formats/ftrace/task_state.h"

static uint64_t *bits_of_letter(struct state_bits *bits, char letter)
{
    if (strchr("SIPN", letter))
        return &bits->sleeping;
    if (strchr("XZx", letter))
        return &bits->dead;
    if (strchr("Tt", letter))
        return &bits->stopped;
    return letter == 'D' ? &bits->uninterruptible : NULL;
}

bool state_bits_from_format(struct state_bits *bits, const char *print_format)
{
    *bits = (struct state_bits){0};
    for (const char *at = print_format; (at = strchr(at, '{'));) { // { 0x0002, "D" }
        char *rest;
        uint64_t value = strtoull(++at, &rest, 0);
        rest += strspn(rest, ", ");
        uint64_t *reason = rest[0] == '"' && rest[1] && rest[2] == '"' ? bits_of_letter(bits, rest[1]) : NULL;
        if (reason)
            *reason |= value;
    }
    return bits->sleeping && bits->uninterruptible;
}

struct state_bits state_bits_of_release(const char *release)
{
    char *rest = NULL;
    long major = release ? strtol(release, &rest, 10) : 0;
    long version = major > 0 && major < 100 && *rest == '.' ? major * 1000 + strtol(rest + 1, NULL, 10) % 1000
                                                            : INT32_MAX;
    if (version >= 4014)
        return (struct state_bits){.dead = 0x30, .stopped = 0xc, .uninterruptible = 0x2, .sleeping = 0xc1};
    // Before 4.2, 0x400 meant preempted.
    return (struct state_bits){
        .dead = 0x70, .stopped = 0xc, .uninterruptible = 0x2, .sleeping = version >= 4002 ? 0x601 : 0x201};
}
