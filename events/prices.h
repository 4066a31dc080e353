// What a move between cores costs on one machine, as `ccviz calibrate` measured it.
#pragma once

#include "events/facts.h"

// A working set that fills half of each cache.
enum working_set {
    WORKING_SET_L1,
    WORKING_SET_L2, // stands for the others, where one price is needed
    WORKING_SET_LAST_LEVEL,
    WORKING_SETS,
};

// All zeros knows none.
struct prices {
    struct price {
        bool known;
        int64_t ns;
    } of[DISTANCE_UNKNOWN][WORKING_SETS];
};

// As "cache L1 800 ns, cache L2 21000 ns". The saved file and a trace's details both hold this. The caller
// frees it.
NEVER_NULL char *prices_format(const struct prices *prices);
struct prices prices_parse(const char *text); // passes over what it does not understand

void facts_set_prices(struct trace_facts *facts, const struct prices *prices);
struct prices facts_prices(const struct trace_facts *facts);

enum price_source {
    PRICE_ASSUMED,
    PRICE_MEASURED,
    PRICE_GIVEN, // by the user
};

extern const char *const price_source_names[PRICE_GIVEN + 1];

// The price of one crossing. A trace does not tell the working set, so a measured one has a range.
struct crossing_price {
    int64_t ns, least_ns, most_ns;
    enum price_source source;
};

struct crossing_price crossing_price(const struct prices *prices, enum distance distance);

// "10.0 µs (assumed)", or "21.0 µs (measured; 800 ns to 60.0 µs by working set)". The caller frees it.
NEVER_NULL char *crossing_price_format(struct crossing_price price);
