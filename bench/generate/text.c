// Writes a simulated server as the kernel's trace file would show it, and prints what each thread did.
// usage: text CORES THREADS EVENTS FILE
#include "base/units.h"
#include "bench/generate/counts.h"

#include <inttypes.h>
#include <stdio.h>

static void write_event(FILE *file, const struct event *event, const struct event *last_switch,
                        const struct strings *strings)
{
    static const char *const states[] = {"R", "S", "D", "T", "X"};
    bool is_switch = event->kind == EVENT_SWITCH;
    const char *name = strings_text(strings, event->name);
    int32_t running = is_switch ? event->tid : last_switch->other_tid;
    fprintf(file, "%16s-%-7d [%03d] d..2. %5" PRId64 ".%06" PRId64 ": ",
            !running    ? "<idle>"
            : is_switch ? name
                        : strings_text(strings, last_switch->other_name),
            running, event->core, event->time_ns / NS_PER_S, event->time_ns % NS_PER_S / NS_PER_US);
    if (is_switch)
        fprintf(file,
                "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s "
                "next_pid=%d next_prio=120\n",
                name, event->tid, states[event->detail], strings_text(strings, event->other_name),
                event->other_tid);
    else if (event->kind == EVENT_WAKE)
        fprintf(file, "sched_waking: comm=%s pid=%d prio=120 target_cpu=%03d\n", name, event->tid,
                event->core);
    else
        fprintf(file, "sched_migrate_task: comm=%s pid=%d prio=120 orig_cpu=%d dest_cpu=%d\n", name,
                event->tid, event->from_core, event->to_core);
}

int main(int count, char **words)
{
    FILE *file = count == 5 ? fopen(words[4], "w") : NULL;
    if (!file) {
        fputs("usage: text CORES THREADS EVENTS FILE\n", stderr);
        return EXIT_FAILURE;
    }
    AUTO(simulation_free) struct simulation simulation;
    simulation_start(&simulation, strtoul(words[1], NULL, 10), strtoul(words[2], NULL, 10));
    AUTO_FREE struct event *last_switches = allocate(simulation.cores.count, sizeof *last_switches);
    fprintf(file, "# tracer: nop\n#\n# entries-in-buffer/entries-written: %s/%s   #P:%s\n#\n", words[3],
            words[3], words[1]);
    for (uint64_t events = strtoull(words[3], NULL, 10); events; events--) {
        struct event event = simulation_next(&simulation);
        write_event(file, &event, &last_switches[event.core], &simulation.strings);
        if (event.kind == EVENT_SWITCH)
            last_switches[event.core] = event;
    }
    print_counts(&simulation);
    return ferror(file) | fclose(file) ? EXIT_FAILURE : EXIT_SUCCESS;
}
