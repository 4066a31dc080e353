// Measured prices, as text and as the price of a crossing.
#include "events/prices.h"

#include "base/buffer.h"
#include "base/units.h"

#include <inttypes.h>

#define DETAIL_LABEL "Crossing prices"

const char *const price_source_names[] = {"assumed", "measured", "given"};

static const char *const working_set_names[WORKING_SETS] = {"L1", "L2", "LLC"};

// docs/compare.md gives the reasoning behind these.
static const int64_t assumed_ns[DISTANCE_UNKNOWN + 1] = {
    [DISTANCE_SMT] = 1 * NS_PER_US,      [DISTANCE_CACHE] = 10 * NS_PER_US,
    [DISTANCE_SOCKET] = 25 * NS_PER_US,  [DISTANCE_REMOTE] = 50 * NS_PER_US,
    [DISTANCE_UNKNOWN] = 10 * NS_PER_US,
};

char *prices_format(const struct prices *prices)
{
    struct buffer text = {0};
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++)
        for (enum working_set set = 0; set < WORKING_SETS; set++)
            if (prices->of[distance][set].known)
                buffer_printf(&text, "%s%s %s %" PRId64 " ns", text.size ? ", " : "",
                              distance_names[distance], working_set_names[set], prices->of[distance][set].ns);
    return buffer_steal(&text);
}

struct prices prices_parse(const char *text)
{
    struct prices prices = {0};
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++) {
        for (enum working_set set = 0; set < WORKING_SETS; set++) {
            AUTO_FREE char *name = string_format("%s %s ", distance_names[distance], working_set_names[set]);
            const char *found = strstr(text, name);
            char *end;
            int64_t ns = found ? strtoll(found + strlen(name), &end, 10) : -1;
            if (ns >= 0 && ns <= NS_PER_S && strncmp(end, " ns", strlen(" ns")) == 0)
                prices.of[distance][set] = (struct price){true, ns};
        }
    }
    return prices;
}

void facts_set_prices(struct trace_facts *facts, const struct prices *prices)
{
    AUTO_FREE char *text = prices_format(prices);
    if (*text)
        facts_detail(facts, DETAIL_LABEL, "%s", text);
}

struct prices facts_prices(const struct trace_facts *facts)
{
    array_each (detail, &facts->details)
        if (strcmp(strings_text(&facts->strings, detail->label), DETAIL_LABEL) == 0)
            return prices_parse(strings_text(&facts->strings, detail->value));
    return (struct prices){0};
}

struct crossing_price crossing_price(const struct prices *prices, enum distance distance)
{
    if (distance == DISTANCE_UNKNOWN || !prices->of[distance][WORKING_SET_L2].known)
        return (struct crossing_price){assumed_ns[distance], assumed_ns[distance], assumed_ns[distance]};
    const struct price *of = prices->of[distance];
    int64_t ns = of[WORKING_SET_L2].ns;
    struct crossing_price price = {ns, ns, ns, PRICE_MEASURED};
    for (enum working_set set = 0; set < WORKING_SETS; set++)
        if (of[set].known) {
            price.least_ns = MIN(price.least_ns, of[set].ns);
            price.most_ns = MAX(price.most_ns, of[set].ns);
        }
    return price;
}

char *crossing_price_format(struct crossing_price price)
{
    if (price.least_ns == price.most_ns)
        return string_format("%s (%s)", format_duration(price.ns).text, price_source_names[price.source]);
    return string_format("%s (measured; %s to %s by working set)", format_duration(price.ns).text,
                         format_duration(price.least_ns).text, format_duration(price.most_ns).text);
}
