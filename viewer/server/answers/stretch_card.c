// The card of a thread's stretch in one state.
#include "viewer/server/answers/stretch_card.h"

#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/threads_view.h"
#include "base/units.h"
#include "viewer/server/answers/card.h"
#include "views/tracks/tracks.h"

enum {
    MOST_HOLDERS = 6,
    MOST_FRAMES = 128,
};

struct pointed {
    uint32_t thread;
    struct stretch stretch;
    struct state_part part;
};

static struct cell cell_in(const struct table *table, const struct row *row, const char *key)
{
    return table_get(table, row, table_find_column(table, key));
}

static void add_cause(cJSON *lines, const char *label, struct cell name, struct cell tid)
{
    if (name.known && tid.known)
        card_line(lines, label, "%s (%d)", name.text, (int)tid.integer);
    else if (name.known)
        card_line(lines, label, "%s", name.text);
}

static cJSON *start_list(cJSON *lists, const char *title)
{
    cJSON *list = json_object(lists, NULL);
    json_text(list, "title", title);
    return json_array(list, "rows");
}

static void add_stack(cJSON *lists, const struct table *frames)
{
    cJSON *rows = frames->rows.count ? start_list(lists, frames->title) : NULL;
    for (size_t i = 0; i < MIN(frames->rows.count, MOST_FRAMES); i++) {
        const struct row *row = &frames->rows.items[i];
        struct cell file = cell_in(frames, row, "file"), line = cell_in(frames, row, "line");
        const char *function = cell_in(frames, row, "function").text ?: "";
        if (file.known && line.known)
            card_line(rows, function, "%s:%d",
                      strrchr(file.text, '/') ? strrchr(file.text, '/') + 1 : file.text, (int)line.integer);
        else
            card_line(rows, function, "%s", cell_in(frames, row, "module").text ?: "");
    }
}

// Who held the core that the thread was queued on: during this wait, or the one after this block.
static void add_holders(cJSON *lists, const struct table *holders, const struct stretch *stretch)
{
    const char *title = stretch_is_block(stretch) ? "Then waited for a core, behind" : "Behind";
    cJSON *rows = holders->rows.count ? start_list(lists, title) : NULL;
    for (size_t i = 0; i < MIN(holders->rows.count, MOST_HOLDERS); i++) {
        const struct row *row = &holders->rows.items[i];
        card_line(rows, cell_in(holders, row, "name").text ?: "(unknown)", "%s on core %d",
                  format_duration(cell_in(holders, row, "time_ns").integer).text,
                  (int)cell_in(holders, row, "core").integer);
    }
    if (holders->rows.count > MOST_HOLDERS)
        card_line(rows, "", "and %zu more", holders->rows.count - MOST_HOLDERS);
}

// What held the waker up: its longest stretch off a core during the block, if that took longer than the run
// that ended in the wake-up. Otherwise that run.
static int64_t time_to_follow(const struct model *model, uint32_t waker, struct interval block)
{
    int64_t longest_ns = 0, follow_ns = block.end_ns - 1;
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, waker, block.start_ns, block.end_ns);
         state_next(&walk, &stretch);) {
        int64_t end_ns = MIN(stretch.end_ns, block.end_ns),
                ns = end_ns - MAX(stretch.start_ns, block.start_ns);
        if (ns > longest_ns && stretch.state != STATE_UNKNOWN &&
            (stretch.state != STATE_RUNNING || end_ns == block.end_ns)) {
            longest_ns = ns;
            follow_ns = end_ns - 1;
        }
    }
    return MAX(follow_ns, 0);
}

static void add_waker(cJSON *card, const struct scope *scope, const struct pointed *pointed)
{
    struct stretch block = pointed->stretch;
    uint32_t waker = block_waker(&block);
    if (waker == NO_THREAD || !(stretch_is_block(&block) || block.state == STATE_WOKEN))
        return;
    struct state_part before;
    if (block.state == STATE_WOKEN) {
        int64_t woken_ns = block.start_ns;
        if (!state_part_at(NULL, scope->model, &scope->selection, pointed->thread, MAX(woken_ns - 1, 0),
                           &block, &before))
            block.start_ns = woken_ns;
        block.end_ns = woken_ns;
    }
    cJSON *json = json_object(card, "waker");
    json_integer(json, "thread", waker);
    json_text(json, "name", thread_name(scope->model, waker));
    json_integer(json, "time", block.end_ns);
    json_integer(json, "follow",
                 time_to_follow(scope->model, waker, (struct interval){block.start_ns, block.end_ns}));
}

static void add_lines(cJSON *lines, const struct result *about, const struct pointed *pointed)
{
    const struct stretch *stretch = &pointed->stretch;
    struct cell reason = result_get(about, "reason"), interrupt = result_get(about, "interrupt");
    struct cell lock = result_get(about, "lock"), kind = result_get(about, "kind");
    if (reason.known && strcmp(reason.text, "unknown") != 0)
        card_line(lines, stretch_is_block(stretch) ? "Reason" : "Was blocked for",
                  strcmp(reason.text, kind.text) ? "%s (%s)" : "%s", reason.text, kind.text);
    if (lock.known)
        card_line(lines, "Lock", "%s", lock.text);
    if (stretch->core != NO_CORE)
        card_line(lines,
                  stretch_is_block(stretch)  ? "Left core"
                  : stretch_is_wait(stretch) ? "Then ran on core"
                                             : "Core",
                  "%u", stretch->core);
    if (interrupt.known)
        card_line(lines, "Woken by", "the interrupt %s", interrupt.text);
    else
        add_cause(lines, "Woken by", result_get(about, "woken_by.name"), result_get(about, "woken_by.tid"));
    if (pointed->part.state == STATE_THROTTLED)
        card_line(lines, "Cause", "its cgroup had no quota left");
    else
        add_cause(lines, "Preempted by", result_get(about, "preempted_by.name"),
                  result_get(about, "preempted_by.tid"));
    if (result_get(about, "throttled_ns").known && pointed->part.state != STATE_THROTTLED)
        card_line(lines, "Throttled for", "%s",
                  format_duration(result_get(about, "throttled_ns").integer).text);
}

static void describe(cJSON *card, const struct scope *scope, const struct pointed *pointed)
{
    const struct model *model = scope->model;
    const struct stretch *stretch = &pointed->stretch;
    struct interval during = pointed->part.during;
    AUTO_RESULT struct result *about = stretch_query(model, pointed->thread, during.start_ns);
    cJSON *lines =
        card_start(card, detailed_state_title(pointed->part.state == STATE_THROTTLED ? STATE_THROTTLED
                                                                                     : stretch->state));
    json_color(card, "color", state_color(scope->palette->theme, pointed->part.state));
    cJSON *span = json_object(card, "span"), *lists = json_array(card, "lists"),
          *names = json_array(card, "stack");
    json_integer(span, "start", during.start_ns);
    json_integer(span, "end", during.end_ns);
    card_line(lines, "Thread", "%s", thread_name(model, pointed->thread));
    card_add_identity(lines, model, pointed->thread);
    card_add_times(lines, "Length", during.start_ns, during.end_ns);
    add_lines(lines, about, pointed);
    add_waker(card, scope, pointed);

    const struct table *stack = result_table(about, "stack"),
                       *waker_stack = result_table(about, "waker_stack");
    array_each (row, &stack->rows)
        json_text(names, NULL, cell_in(stack, row, "function").text ?: "");
    if (stretch_is_wait(stretch))
        add_holders(lists, result_table(about, "behind"), stretch);
    add_stack(lists, stack);
    add_stack(lists, waker_stack);
    if (stretch_is_block(stretch))
        add_holders(lists, result_table(about, "behind"), stretch);
    if (stretch_is_block(stretch) && !stack->rows.count)
        json_text(card, "hint",
                  "No stack was recorded here. `ccviz record --why` takes one wherever a thread blocks, and "
                  "the waker's.");
    else if (stretch_is_block(stretch) && block_waker(stretch) != NO_THREAD && !waker_stack->rows.count)
        json_text(card, "hint", "The waker's stack was not recorded. `ccviz record --why` takes it.");
}

struct ccviz_error *stretch_card(const struct scope *scope, cJSON *card)
{
    const struct selection *column = &scope->selection;
    int64_t wanted = scope->request->state, longest_ns = 0;
    struct pointed pointed, longest;
    TRY(scope_thread(scope, &pointed.thread));
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(scope->model);
    AUTO_ARRAY state_parts parts = {0};
    for (struct state_walk walk = state_walk(scope->model, pointed.thread, column->start_ns, column->end_ns);
         state_next(&walk, &pointed.stretch);) {
        stretch_detail(&kinds, column, pointed.thread, &pointed.stretch, &parts);
        array_each (part, &parts) {
            int64_t ns =
                MIN(part->during.end_ns, column->end_ns) - MAX(part->during.start_ns, column->start_ns);
            bool fits = wanted == NOT_GIVEN || wanted == part->state ||
                        wanted == shown_state(column, &pointed.stretch);
            if (fits && ns > longest_ns) {
                longest = pointed;
                longest.part = *part;
                longest_ns = ns;
            }
        }
    }
    if (longest_ns)
        describe(card, scope, &longest);
    else
        card_start(card, "");
    return NULL;
}
