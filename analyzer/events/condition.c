// Parses a condition into a tree, and tests events against it.
#include "analyzer/events/condition.h"

#include "base/text.h"

#include <fnmatch.h>
#include <glib.h>

enum {
    MOST_NODES = 256 // which also bounds the depth of recursion
};

enum operation {
    IS_EITHER,
    IS_BOTH,
    IS_NOT,
    IS_EQUAL,
    IS_UNEQUAL,
    IS_AT_MOST,
    IS_AT_LEAST,
    IS_LESS,
    IS_MORE,
    IS_LIKE,
    IS_UNLIKE,
    HAS_BITS,
};

// The longer of two that start alike comes first.
static const struct {
    const char *sign;
    enum operation operation;
} comparisons[] = {
    {"==", IS_EQUAL},  {"=~", IS_LIKE},    {"=", IS_EQUAL},     {"!=", IS_UNEQUAL},
    {"!~", IS_UNLIKE}, {"<=", IS_AT_MOST}, {">=", IS_AT_LEAST}, {"<", IS_LESS},
    {">", IS_MORE},    {"~", IS_LIKE},     {"&", HAS_BITS},
};

// What every event has. A field of its own by the same name comes first.
enum common_field {
    COMMON_NONE,
    COMMON_TID,
    COMMON_CORE,
    COMMON_TIME,
};

static const struct {
    const char *name;
    enum common_field field;
} common_fields[] = {
    {"tid", COMMON_TID},  {"common_pid", COMMON_TID}, {"core", COMMON_CORE},    {"common_cpu", COMMON_CORE},
    {"cpu", COMMON_CORE}, {"CPU", COMMON_CORE},       {"time_ns", COMMON_TIME},
};

struct node {
    enum operation operation;
    const struct node *left, *right;
    char *name, *text;
    bool is_number;
    __int128 number;
    enum common_field common;
    const struct event_field **fields; // by type
};

struct condition {
    struct node nodes[MOST_NODES];
    size_t count;
    const struct node *root;
    const char *at; // while it is parsed
    size_t depth;
};

static bool take_sign(struct condition *condition, const char *sign)
{
    condition->at += strspn(condition->at, " \t\n");
    size_t length = strlen(sign);
    bool found =
        g_ascii_strncasecmp(condition->at, sign, length) == 0 &&
        !(g_ascii_isalpha(*sign) && (g_ascii_isalnum(condition->at[length]) || condition->at[length] == '_'));
    condition->at += found ? length : 0;
    return found;
}

static struct ccviz_error *expected(const struct condition *condition, const char *what)
{
    if (*condition->at)
        return error_usage("expected %s at '%.20s'; write it as in 'irq == 40 && name ~ \"nvme*\"'", what,
                           condition->at);
    return error_usage("expected %s at its end; write it as in 'irq == 40 && name ~ \"nvme*\"'", what);
}

static struct ccviz_error *add_node(struct condition *condition, struct node node, const struct node **added)
{
    if (condition->count == MOST_NODES)
        return error_usage("it has more than %d parts; use `ccviz sql`", MOST_NODES);
    condition->nodes[condition->count] = node;
    *added = &condition->nodes[condition->count++];
    return NULL;
}

static struct ccviz_error *take_value(struct condition *condition, struct node *node)
{
    const char *start = condition->at + strspn(condition->at, " \t\n");
    bool quoted = *start == '"' || *start == '\'';
    const char *end = quoted ? strchrnul(start + 1, *start) : start + strcspn(start, " \t\n()&|");
    condition->at = end;
    if (quoted ? !*end : end == start)
        return expected(condition, quoted ? "a closing quote" : "a value");
    condition->at += quoted;
    node->text = string_copy_part(start + quoted, end - start - quoted);
    const char *digits = node->text + (*node->text == '-');
    bool is_hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 number = 0;
    node->is_number = g_ascii_string_to_unsigned(digits + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, G_MAXUINT64,
                                                 &number, NULL);
    node->number = digits == node->text ? (__int128)number : -(__int128)number;
    return NULL;
}

static struct ccviz_error *take_comparison(struct condition *condition, const struct node **taken)
{
    const char *name = condition->at;
    while (g_ascii_isalnum(*condition->at) || *condition->at == '_')
        condition->at++;
    if (condition->at == name)
        return expected(condition, "a field's name");
    TRY(add_node(condition, (struct node){0}, taken));
    struct node *node = &condition->nodes[condition->count - 1];
    node->name = string_copy_part(name, condition->at - name);
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (take_sign(condition, comparisons[i].sign)) {
            node->operation = comparisons[i].operation;
            return take_value(condition, node);
        }
    }
    return expected(condition, "one of == != < <= > >= ~ &");
}

static struct ccviz_error *take_list(struct condition *condition, enum operation joint,
                                     const struct node **taken);

static struct ccviz_error *take_term(struct condition *condition, const struct node **taken)
{
    if (++condition->depth > MOST_NODES)
        return error_usage("it is nested too deeply");
    if (take_sign(condition, "!") || take_sign(condition, "not")) {
        TRY(take_term(condition, taken));
        TRY(add_node(condition, (struct node){IS_NOT, *taken}, taken));
    } else if (take_sign(condition, "(")) {
        TRY(take_list(condition, IS_EITHER, taken));
        if (!take_sign(condition, ")"))
            return expected(condition, "')'");
    } else {
        TRY(take_comparison(condition, taken));
    }
    condition->depth--;
    return NULL;
}

static struct ccviz_error *take_list(struct condition *condition, enum operation joint,
                                     const struct node **taken)
{
    bool is_either = joint == IS_EITHER;
    const struct node *left = NULL;
    do {
        TRY(is_either ? take_list(condition, IS_BOTH, taken) : take_term(condition, taken));
        if (left)
            TRY(add_node(condition, (struct node){joint, left, *taken}, taken));
        left = *taken;
    } while (take_sign(condition, is_either ? "||" : "&&") || take_sign(condition, is_either ? "or" : "and"));
    return NULL;
}

struct ccviz_error *condition_parse(const char *text, struct condition **parsed)
{
    AUTO(condition_free) struct condition *condition = allocate(1, sizeof *condition);
    condition->at = text;
    TRY(take_list(condition, IS_EITHER, &condition->root));
    if (*condition->at)
        return expected(condition, "&& or ||");
    *parsed = STEAL(condition);
    return NULL;
}

static struct ccviz_error *no_such_field(const struct event_log *log, const bool *types, const char *name)
{
    struct suggestion suggestion = {name};
    array_each (type, &log->types)
        if (types[(*type)->index])
            array_each (field, &(*type)->fields)
                suggestion_offer(&suggestion, field->name);
    if (suggestion.best)
        return error_usage("no event that is listed has a field '%s'; did you mean '%s'?", name,
                           suggestion.best);
    return error_usage("no event that is listed has a field '%s'; --count lists the fields of each", name);
}

static struct ccviz_error *bind_node(struct node *node, const struct event_log *log, const bool *types)
{
    for (size_t i = 0; i < COUNT_OF(common_fields); i++)
        if (strcmp(node->name, common_fields[i].name) == 0)
            node->common = common_fields[i].field;
    bool as_number = node->is_number && node->operation != IS_LIKE && node->operation != IS_UNLIKE;
    bool found = node->common, fits = found && as_number;
    node->fields = allocate(log->types.count, sizeof *node->fields);
    array_each (type, &log->types) {
        const struct event_field *field = types[(*type)->index] ? event_type_field(*type, node->name) : NULL;
        node->fields[(*type)->index] = field;
        found |= field != NULL;
        fits |= field && (field->type == FIELD_TEXT ? node->operation != HAS_BITS : as_number);
    }
    if (!found)
        return no_such_field(log, types, node->name);
    return fits ? NULL
                : error_usage(
                      "'%s' cannot be compared with '%s' in that way: a number takes a number, and only "
                      "text takes ~",
                      node->name, node->text);
}

struct ccviz_error *condition_bind(struct condition *condition, const struct event_log *log,
                                   const bool *types)
{
    for (size_t i = 0; i < condition->count; i++)
        if (condition->nodes[i].name)
            TRY(bind_node(&condition->nodes[i], log, types));
    return NULL;
}

static bool order_fits(enum operation operation, int order)
{
    switch (operation) {
    case IS_EQUAL:
        return order == 0;
    case IS_UNEQUAL:
        return order != 0;
    case IS_AT_MOST:
        return order <= 0;
    case IS_AT_LEAST:
        return order >= 0;
    case IS_LESS:
        return order < 0;
    case IS_MORE:
        return order > 0;
    default:
        return false;
    }
}

static bool number_fits(const struct node *node, __int128 number)
{
    if (node->operation == HAS_BITS)
        return node->is_number && number & node->number;
    return node->is_number && order_fits(node->operation, COMPARE(number, node->number));
}

static bool integer_fits(const struct node *node, const struct event_field *field, int64_t integer)
{
    return number_fits(node, field->is_signed ? (__int128)integer : (__int128)(uint64_t)integer);
}

static bool text_fits(const struct node *node, struct field_value value)
{
    if (node->operation == IS_LIKE || node->operation == IS_UNLIKE) {
        AUTO_FREE char *text = string_copy_part((const char *)value.bytes, value.size);
        return (fnmatch(node->text, text, 0) == 0) == (node->operation == IS_LIKE);
    }
    size_t size = strlen(node->text);
    return order_fits(node->operation,
                      memcmp(value.bytes, node->text, MIN(size, value.size)) ?: COMPARE(value.size, size));
}

static bool comparison_holds(const struct node *node, const struct kernel_event *event)
{
    const struct event_field *field = node->fields[event->type->index];
    if (!field)
        return node->common && number_fits(node, node->common == COMMON_TID    ? kernel_event_tid(event)
                                                 : node->common == COMMON_CORE ? event->core
                                                                               : event->time_ns);
    struct field_value value = field_read(event, field);
    if (!value.known)
        return false;
    if (field->type != FIELD_ARRAY)
        return field->type == FIELD_TEXT ? text_fits(node, value) : integer_fits(node, field, value.integer);
    for (size_t at = 0; at < value.size; at += field->item_size)
        if (integer_fits(node, field, field_item(event, field, value.bytes + at)))
            return true;
    return false;
}

static bool node_holds(const struct node *node, const struct kernel_event *event)
{
    switch (node->operation) {
    case IS_EITHER:
        return node_holds(node->left, event) || node_holds(node->right, event);
    case IS_BOTH:
        return node_holds(node->left, event) && node_holds(node->right, event);
    case IS_NOT:
        return !node_holds(node->left, event);
    default:
        return comparison_holds(node, event);
    }
}

bool condition_holds(const struct condition *condition, const struct kernel_event *event)
{
    return node_holds(condition->root, event);
}

void condition_free(struct condition **condition)
{
    for (size_t i = 0; *condition && i < (*condition)->count; i++) {
        free((*condition)->nodes[i].name);
        free((*condition)->nodes[i].text);
        free((*condition)->nodes[i].fields);
    }
    free(STEAL(*condition));
}
