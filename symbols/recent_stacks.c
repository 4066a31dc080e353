// A cache of unwound stacks, checked against each new copy.
#include "symbols/recent_stacks.h"

enum {
    SETS = 512,
    WAYS = 8, // callers at the same depth share a key
};

struct recent_stack {
    uint64_t key, returns_hash;
    uint32_t stack;
    struct return_places returns;
};

static uint64_t register_or_zero(const struct machine *machine, const struct raw_stack *raw, unsigned number)
{
    uint64_t bit = UINT64_C(1) << machine->perf_numbers[number];
    return raw->register_mask & bit ? raw->registers[__builtin_popcountll(raw->register_mask & (bit - 1))]
                                    : 0;
}

uint64_t recent_stacks_key(const struct machine *machine, const struct raw_stack *raw, uint64_t changes)
{
    uint64_t facts[] = {
        map_key(raw->pid, raw->memory_bytes),
        changes,
        hash_bytes(raw->callchain, raw->callchain_count * sizeof *raw->callchain),
        register_or_zero(machine, raw, machine->program_counter),
        register_or_zero(machine, raw, machine->stack_pointer),
        machine->calls_push_return_address ? 0 : register_or_zero(machine, raw, machine->link_register),
    };
    return hash_bytes(facts, sizeof facts) | 1;
}

static uint64_t hash_returns(const struct return_places *returns, const struct raw_stack *raw)
{
    uint64_t hash = 0, word;
    for (size_t i = 0; i < returns->count; i++) {
        if (returns->offsets[i] + sizeof word > raw->memory_bytes)
            return 0;
        memcpy(&word, raw->memory + returns->offsets[i], sizeof word);
        hash = hash_mix(word, hash);
    }
    return hash;
}

static struct recent_stack *set_of(const struct recent_stacks *recent, uint64_t key)
{
    return &recent->places[(key >> 1) % SETS * WAYS];
}

uint32_t recent_stacks_find(const struct recent_stacks *recent, uint64_t key, const struct raw_stack *raw)
{
    for (size_t way = 0; recent->places && way < WAYS; way++) {
        const struct recent_stack *place = &set_of(recent, key)[way];
        if (place->key == key && place->returns_hash == hash_returns(&place->returns, raw))
            return place->stack;
    }
    return NO_STACK;
}

void recent_stacks_add(struct recent_stacks *recent, uint64_t key, const struct raw_stack *raw,
                       const struct return_places *returns, uint32_t stack)
{
    if (!returns->are_all)
        return;
    if (!recent->places)
        recent->places = allocate((size_t)SETS * WAYS, sizeof *recent->places);
    set_of(recent, key)[recent->next_way++ % WAYS] =
        (struct recent_stack){key, hash_returns(returns, raw), stack, *returns};
}

void recent_stacks_free(struct recent_stacks *recent)
{
    free(STEAL(recent->places));
}
