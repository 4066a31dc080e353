// Words an advised placement.
#include "analyzer/advice/rules.h"

#include "analyzer/events/interrupts.h"
#include "base/buffer.h"

#include <fnmatch.h>

#define HYPOTHESIS "This is a hypothesis from one recording: `ccviz tune` tries it as 'advised'."

// The first that matches the pool's names, and its own; `count` where there is none.
static void find_rules(const rule_list *rules, const struct pool *pool, const char *name, size_t *matching,
                       size_t *own)
{
    *matching = *own = rules->count;
    for (size_t i = rules->count; i--;) {
        const struct pool *named = rules->items[i].pool;
        *matching = named && fnmatch(named->glob, name, 0) == 0 ? i : *matching;
        *own = named == pool ? i : *own;
    }
}

// Whether it had to move.
static bool put_pool_first(rule_list *rules, const struct pool *pool, const struct model *model)
{
    size_t matching, own;
    find_rules(rules, pool, thread_name(model, pool->a_thread), &matching, &own);
    if (matching >= own)
        return false;
    struct rule rule = own < rules->count ? rules->items[own] : *array_last(rules);
    if (own == rules->count) {
        rule.pool = pool;
        rule.evidence = string_copy(rule.evidence);
        array_extend(rules, 1);
    }
    memmove(&rules->items[matching + 1], &rules->items[matching], (own - matching) * sizeof rule);
    rules->items[matching] = rule;
    return true;
}

void rules_keep_pools_apart(rule_list *rules, const struct workload *workload, const struct model *model)
{
    enum {
        MOST_ROUNDS = 8 // two pools whose names differ only in letters that became ? never settle
    };
    for (unsigned round = 0, moved = true; moved && round < MOST_ROUNDS; round++) {
        moved = false;
        array_each (pool, &workload->pools)
            moved |= put_pool_first(rules, pool, model);
    }
}

static char *rule_text(const struct rule *rule)
{
    AUTO_FREE char *list = core_set_format(&rule->cores);
    return string_format("%s%s%s%s", rule->pool ? rule->pool->glob : "", rule->pool ? "=" : "",
                         rule->has_seats ? "spread:" : "", list);
}

static void put_rule(struct row_writer *out, const struct rule *rule, const char *text)
{
    PUT(out,
        rule->pool && rule->pool->threads == 1 ? cell_thread(rule->pool->a_thread, cell_text(text))
                                               : cell_text(text),
        "rule", "Rule", COLUMN_TEXT, "as --place takes it; one with no name is for all other threads");
    PUT(out, cell_int_if(rule->pool, rule->pool ? rule->pool->threads : 0), "threads", "Threads",
        COLUMN_COUNT, "that it names");
    PUT(out, cell_real(rule->load), "load", "Peak Load", COLUMN_REAL,
        "in cores, of all the threads that this choice puts there");
    PUT(out, cell_int(core_set_count(&rule->cores)), "cores", "Cores", COLUMN_COUNT,
        "logical cores that hold it");
    PUT(out, cell_text(rule->evidence), "evidence", "Evidence", COLUMN_TEXT, "what the trace shows",
        COLUMN_DETAIL);
}

void rules_describe(const rule_list *rules, const char *refusal, const struct model *model,
                    struct result *result)
{
    struct table *table = result_add_table(result, table_new("rules", NULL, NULL, 0));
    put_rule(HEADING_OF(table), NULL, NULL);
    AUTO_BUFFER struct buffer placement = {0};
    struct buffer closing = {0};
    array_each (rule, rules) {
        AUTO_FREE char *text = rule_text(rule);
        put_rule(NEW_ROW_OF(table, UINT32_MAX), rule, text);
        buffer_printf(&placement, "%s%s", placement.size ? ";" : "", text);
        bool next_is_alike = rule < array_last(rules) && strcmp(rule[1].evidence, rule->evidence) == 0;
        buffer_printf(&closing, next_is_alike ? "%s, " : "%s: ", text);
        if (!next_is_alike)
            buffer_printf(&closing, "%s\n", rule->evidence);
    }
    if (refusal)
        buffer_printf(&closing, "Leave it to the scheduler: %s.", refusal);
    else
        buffer_printf(&closing, "Advised: --place '%s'\n" HYPOTHESIS, placement.bytes);
    if (!model_has_interrupts(model))
        buffer_text(&closing, " The trace has no interrupts, so cores that they keep busy are unknown: "
                              "`record -e irq` takes them.");
    if (!model->has_wakes)
        buffer_text(&closing, " The trace has no wake-ups, so who wakes whom is unknown.");
    result->closing = buffer_steal(&closing);
    result_set(result, "placement", NULL, COLUMN_TEXT, cell_text(placement.bytes));
    result_set(result, "explanation", NULL, COLUMN_TEXT, cell_text(result->closing));
}

void rules_free(rule_list *rules)
{
    array_each (rule, rules)
        free(rule->evidence);
    array_free(rules);
}
