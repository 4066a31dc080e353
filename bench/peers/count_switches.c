// The least that a program on libtracecmd can do with a trace.dat: count its switches, in time order.
// usage: count_switches FILE
#include <stdio.h>
#include <stdlib.h>
#include <trace-cmd.h>

struct count {
    int switch_id;
    long switches;
};

static int count_record(struct tracecmd_input *input, struct tep_record *record, int core, void *context)
{
    struct count *count = context;
    (void)core;
    count->switches += tep_data_type(tracecmd_get_tep(input), record) == count->switch_id;
    return 0;
}

int main(int count, char **words)
{
    struct tracecmd_input *input = count == 2 ? tracecmd_open(words[1], TRACECMD_FL_LOAD_NO_PLUGINS) : NULL;
    struct tep_event *event =
        input ? tep_find_event_by_name(tracecmd_get_tep(input), NULL, "sched_switch") : NULL;
    if (!event)
        return EXIT_FAILURE;
    struct count counted = {event->id};
    tracecmd_iterate_events(input, NULL, 0, count_record, &counted);
    printf("%ld\n", counted.switches);
    tracecmd_close(input);
    return EXIT_SUCCESS;
}
