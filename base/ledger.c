// Sums a ledger's entries.
#include "base/ledger.h"

enum {
    FEWEST_ENTRIES = 12,
    FEWEST_SETTLED = 64,
};

static void reverse(ledger *entries)
{
    for (size_t i = 0, j = entries->count; i + 1 < j; i++, j--) {
        struct ledger_entry held = entries->items[i];
        entries->items[i] = entries->items[j - 1];
        entries->items[j - 1] = held;
    }
}

static void sum_into_first_entries(ledger *entries)
{
    unsigned bits = 66 - __builtin_clzll(entries->count - 1);
    AUTO_FREE uint32_t *places =
        allocate((size_t)1 << bits, sizeof *places); // a hash table; they count from 1
    struct ledger_entry *items = entries->items;
    size_t kept = 0, mask = ((size_t)1 << bits) - 1;
    for (size_t i = 0, count = entries->count; i < count; i++) {
        size_t slot = items[i].key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
        while (places[slot] && items[places[slot] - 1].key != items[i].key)
            slot = (slot + 1) & mask;
        if (places[slot]) {
            items[places[slot] - 1].amount += items[i].amount;
        } else {
            items[kept++] = items[i];
            places[slot] = kept;
        }
    }
    entries->count = kept;
}

// Of two keys with equal sums, the one whose last entry is earlier got there first.
void ledger_settle(ledger *entries, enum ledger_ties ties)
{
    if (entries->count < 2)
        return;
    if (ties == FIRST_TO_GET_THERE)
        reverse(entries);
    sum_into_first_entries(entries);
    if (ties == FIRST_TO_GET_THERE)
        reverse(entries);
}

void ledger_make_room(ledger *entries, enum ledger_ties ties)
{
    if (entries->count >= FEWEST_SETTLED)
        ledger_settle(entries, ties);
    if (entries->count >= entries->capacity / 4)
        array_reserve(entries, MAX(2 * entries->capacity, FEWEST_ENTRIES) - entries->count);
}

struct ledger_entry ledger_take_largest(ledger *entries, enum ledger_ties ties)
{
    struct ledger_entry largest = {0};
    ledger_settle(entries, ties);
    array_each (entry, entries)
        if (entry->amount > largest.amount)
            largest = *entry;
    array_free(entries);
    return largest;
}
