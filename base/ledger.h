// Sums by key, for very many small amounts of which only the largest sum is wanted. Amounts are written one
// after another, and summed in bulk whenever the room is used up. That costs a fraction of a hash map's
// look-ups.
#pragma once

#include "base/array.h"

struct __attribute__((packed, aligned(4))) ledger_entry {
    uint32_t key;
    int64_t amount;
};

typedef ARRAY(struct ledger_entry) ledger;

// Which of the keys with equal sums leads. A ledger keeps to one rule.
enum ledger_ties {
    FIRST_SEEN,
    FIRST_TO_GET_THERE,
};

void ledger_settle(ledger *entries, enum ledger_ties ties); // leaves one entry for each key
void ledger_make_room(ledger *entries, enum ledger_ties ties);

static inline void ledger_add(ledger *entries, enum ledger_ties ties, uint32_t key, int64_t amount)
{
    if (entries->count == entries->capacity)
        ledger_make_room(entries, ties);
    entries->items[entries->count++] = (struct ledger_entry){key, amount};
}

// Empties it. All zeros where no sum is above zero.
struct ledger_entry ledger_take_largest(ledger *entries, enum ledger_ties ties);
