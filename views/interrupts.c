// ccviz interrupts: what hard and soft interrupts took, and from whom.
#include "analyzer/events/interrupt_times.h"
#include "views/view.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    return interrupts_query(question->model, question->selection, result);
}

const struct view interrupts_view = {
    .name = "interrupts",
    .title = "Interrupts",
    .group = "Cores",
    .summary = "hard and soft interrupts, by core and name",
    .details =
        "Gives each one's count, time and longest, and then each thread's running time, split into its "
        "own and what interrupts took. It needs a trace recorded with `-e irq`.",
    .examples = {"ccviz interrupts trace.dat --zoom 2.0-3.5s",
                 "ccviz interrupts trace.dat --thread 'worker-*' --sort longest"},
    .run = run,
};
