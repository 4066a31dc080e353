// Writes a trace.dat in which all that can have a name has one of the given ones: threads, functions,
// modules, source files, marks, the command line and a warning. Threads crowd two cores, and cross unless
// told to stay. usage: named-trace FILE [stay|lock] < names that end in NUL
#include "base/units.h"
#include "formats/dat/write.h"

enum {
    FIRST_TID = 100,
    ROUNDS = 30,
    CORES = 4,
    STEP_NS = 250000,
};

struct author {
    struct trace_facts facts;
    ARRAY(string_id) names;
    struct dat_writer *writer;
    int64_t now_ns;
    bool locks; // each block is for a mutex
};

static void add(struct author *author, struct event event)
{
    event.time_ns = author->now_ns;
    dat_writer_add_event(author->writer, &event);
}

static uint32_t push_function(struct author *author, uint32_t caller, string_id name)
{
    struct stacks *stacks = &author->facts.stacks;
    uint32_t module = stacks_module(stacks, (struct module){name, name, MODULE_USER});
    uint32_t function = stacks_function(stacks, (struct function){name, module, name, 1});
    return stacks_push(stacks, caller, stacks_frame(stacks, (struct frame){0x10, function, name, 2}));
}

// The thread is woken by the one before it, waits, runs its function within a span, and blocks there.
static void take_turn(struct author *author, size_t index, uint16_t core)
{
    int32_t tid = FIRST_TID + index, waker = index ? tid - 1 : TID_IDLE;
    string_id name = author->names.items[index];
    uint32_t stack = push_function(author, NO_STACK, author->names.items[0]);
    stack = index ? push_function(author, stack, name) : stack;
    add(author, (struct event){0, EVENT_WAKE, WAKE_WAKING, core, tid, name, .other_tid = waker});
    author->now_ns += STEP_NS;
    add(author, (struct event){0, EVENT_SWITCH, LEFT_PREEMPTED, core, .other_tid = tid, .other_name = name});
    add(author, (struct event){0, EVENT_MARK, MARK_BEGIN, core, tid, name});
    author->now_ns += STEP_NS;
    add(author, (struct event){0, EVENT_SAMPLE, 0, core, tid, name, .stack = stack, .amount = STEP_NS});
    add(author, (struct event){0, EVENT_MARK, MARK_MOMENT, core, tid, name});
    add(author, (struct event){0, EVENT_MARK, MARK_END, core, tid, name});
    if (author->locks)
        stack = push_function(author, stack, strings_intern(&author->facts.strings, "pthread_mutex_lock"));
    add(author, (struct event){0, EVENT_WAIT_STACK, 0, core, tid, .stack = stack});
    add(author, (struct event){0, EVENT_SWITCH, LEFT_SLEEPING, core, tid, name, .other_tid = TID_IDLE});
}

static void read_names(struct author *author)
{
    struct trace_facts *facts = &author->facts;
    AUTO_FREE char *name = NULL;
    AUTO_BUFFER struct buffer all = {0};
    for (size_t size = 0; getdelim(&name, &size, '\0', stdin) > 0;) {
        array_push(&author->names, strings_intern(&facts->strings, name));
        array_push(&facts->call_counts, {*array_last(&author->names), *array_last(&author->names), 1});
        facts_detail(facts, name, "%s", name);
        if (author->names.count > 1) // so that where the first name shows, a warning did not put it there
            buffer_text(&all, name);
    }
    facts->command_line = facts->kernel = strings_intern(&facts->strings, buffer_string(&all));
    facts->sampling = (struct sampling){facts->kernel, .amount_is_ns = true};
    facts_warn(facts, "%s", buffer_string(&all));
}

int main(int count, char **words)
{
    FILE *file = count > 1 ? fopen(words[1], "w+") : NULL;
    if (!file)
        return EXIT_FAILURE;
    struct author author = {.facts = {.counted_cores = CORES, .recorded_throughout = true},
                            .now_ns = NS_PER_S};
    author.locks = count > 2 && strcmp(words[2], "lock") == 0;
    read_names(&author);
    author.writer = dat_writer_start(file, &author.facts, NULL);
    for (size_t i = 0; i < author.names.count; i++)
        add(&author,
            (struct event){0, EVENT_PROCESS, .tid = FIRST_TID + i, .other_tid = FIRST_TID + i / 2 * 2});
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < author.names.count; i++)
            take_turn(&author, i, (count > 2 ? i : i + round) % 2);
    dat_writer_finish(author.writer);
    array_free(&author.names);
    facts_free(&author.facts);
    return fclose(file) ? EXIT_FAILURE : EXIT_SUCCESS;
}
