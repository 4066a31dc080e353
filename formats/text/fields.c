// Matches an event's text against layouts.
#include "formats/text/fields.h"

#include "formats/text/head.h"

enum {
    EXACT_NAME_BYTES = 15, // the kernel's limit
    LOOSE_TEXT_BYTES = 4096,
};

static bool match_steps(const struct step *step, struct span text, bool exact, struct fields *fields);

static bool match_text_field(const struct step *step, struct span text, bool exact, struct fields *fields)
{
    size_t longest = exact                              ? EXACT_NAME_BYTES
                     : step->field == FIELD_UNUSED_TEXT ? LOOSE_TEXT_BYTES
                                                        : LONGEST_TASK_NAME;
    const char *last = span_start(text, longest + 1).end;
    for (const char *end = text.at; end < last; end++) {
        if (*end == *step[1].before.at &&
            match_steps(step + 1, (struct span){end, text.end}, exact, fields)) {
            fields->texts[step->field] = (struct span){text.at, end};
            return true;
        }
    }
    return false;
}

static bool take_field_number(struct span *text, enum field field, int64_t *number)
{
    if (field < FIELD_PRIORITY)
        return take_number(text, INT32_MAX, number);
    bool is_negative = take_text(text, SPAN("-"));
    if (!take_number(text, INT64_MAX, number))
        return false;
    *number = is_negative ? -*number : *number;
    return true;
}

static bool match_steps(const struct step *step, struct span text, bool exact, struct fields *fields)
{
    for (; take_text(&text, step->before); step++) {
        if (step->field == FIELD_END) // two lines run together are not one event with more fields
            return span_is_empty(text) ||
                   (!exact && !span_find(span_start(text, LOOSE_TEXT_BYTES), SPAN(": sched_")));
        if (step->field < FIELD_STATE)
            return match_text_field(step, text, exact, fields);
        if (step->field < FIELD_TID)
            fields->texts[step->field] = take_word(&text);
        else if (!take_field_number(&text, step->field, &fields->numbers[step->field]))
            return false;
    }
    return false;
}

bool match_fields(const struct step *const *layouts, struct span text, struct fields *fields)
{
    for (int exact = true; exact >= false; exact--)
        for (const struct step *const *layout = layouts; *layout; layout++)
            if (match_steps(*layout, text, exact, fields))
                return true;
    return false;
}
