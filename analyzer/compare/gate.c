// A condition on a comparison.
#include "analyzer/compare/gate.h"

#include "base/text.h"

#include <math.h>

#define VERDICT_PREFIX "verdict="

// By its key, or by a start of it that is unique.
static struct ccviz_error *find_figure(const char *name, enum figure *found)
{
    AUTO_BUFFER struct buffer keys = {0};
    size_t matches = 0;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        buffer_printf(&keys, "%s%s", figure ? ", " : "", figure_names[figure].key);
        if (starts_with(figure_names[figure].key, name)) {
            *found = figure;
            matches++;
        }
    }
    return matches == 1 ? NULL
                        : error_usage("'%s' is not one of the figures: %s", name, buffer_string(&keys));
}

static struct ccviz_error *not_a_condition(const char *text)
{
    return error_usage("'%s' is not a condition: write, in quotes, FIGURE>+5 for a rise, FIGURE<-5%% for a "
                       "relative fall, FIGURE>5 for a level, or verdict=worse",
                       text);
}

struct ccviz_error *gate_parse(struct gate *gate, const char *text)
{
    *gate = (struct gate){text, GATE_VERDICT};
    if (starts_with(text, VERDICT_PREFIX)) {
        const char *word = text + strlen(VERDICT_PREFIX);
        bool known =
            strcmp(word, "worse") == 0 || strcmp(word, "unclear") == 0 || strcmp(word, "better") == 0;
        return known ? NULL : not_a_condition(text);
    }
    size_t length = strcspn(text, "<> ");
    const char *at = text + length + strspn(text + length, " ");
    if (*at != '<' && *at != '>')
        return not_a_condition(text);
    gate->relation = *at++;
    gate->or_equal = *at == '=';
    at += gate->or_equal;
    at += strspn(at, " ");
    char *end;
    gate->limit = strtod(at, &end);
    bool is_change = *at == '+' || *at == '-', is_relative = is_change && strcmp(end, "%") == 0;
    if (end == at || !isfinite(gate->limit) || (*end && !is_relative))
        return not_a_condition(text);
    gate->kind = is_relative ? GATE_RELATIVE_CHANGE : is_change ? GATE_CHANGE : GATE_LEVEL;
    AUTO_FREE char *name = string_copy_part(text, length);
    return find_figure(name, &gate->figure);
}

struct ccviz_error *gate_check(const struct gate *gate, const struct verdict *verdict, char **reason)
{
    *reason = NULL;
    if (gate->kind == GATE_VERDICT) {
        if (verdict->finding.ruling == RULING_NO_BASIS)
            return error_new("cannot check '%s': in one of the traces no selected thread ran", gate->text);
        if (verdict->finding.ruling == RULING_RAN_LESS && ends_with(gate->text, "worse"))
            return error_new(
                "cannot check '%s': running time fell by %.0f%%, and the scheduler's cost cannot "
                "tell whether less work was done; give --metric",
                gate->text, -change_percent(verdict->changes[FIGURE_RUNNING]));
        if (strcmp(gate->text + strlen(VERDICT_PREFIX), verdict_word(verdict)) == 0)
            *reason = string_format("the verdict is %s", verdict_word(verdict));
        return NULL;
    }
    struct change change = verdict->changes[gate->figure];
    const char *key = figure_names[gate->figure].key;
    double value = gate->kind == GATE_LEVEL    ? change.after
                   : gate->kind == GATE_CHANGE ? change_amount(change)
                                               : change_percent(change);
    if (isnan(value))
        return error_new("cannot check '%s': not every trace gives %s (`ccviz info` says what one holds)",
                         gate->text, key);
    if (value == gate->limit ? !gate->or_equal : (value > gate->limit) != (gate->relation == '>'))
        return NULL;
    *reason = gate->kind == GATE_LEVEL
                  ? string_format("%s is %s", key, format_figure(change.after).text)
                  : string_format("%s went from %s to %s", key, format_figure(change.before).text,
                                  format_figure(change.after).text);
    return NULL;
}
