// ccviz advise: a placement, from what the threads did.
#include "analyzer/advice/advice.h"
#include "render/data/deployment.h"
#include "views/view.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    const struct model *model = question->model;
    *result = advice_query(model, question->selection);
    struct cell rules = result_get(*result, "placement");
    AUTO_PLACEMENT struct placement placement = {0};
    if (rules.known)
        TRY(placement_parse_for(&placement, rules.text, &model->facts.topology, &model->rows));
    deployment_add(*result, question->arguments, &placement);
    return NULL;
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)question, (void)above;
    if (!result->tables.items[0]->rows.count)
        result_remove_table(result, result->tables.items[0]);
}

static const struct flag flags[] = {EMIT_FLAG, {0}};

const struct view advise_view = {
    .name = "advise",
    .title = "Advice",
    .group = "Cores",
    .summary = "a placement, worked out from what the threads did",
    .details = "Threads that wake each other share a cache, busy ones get a physical core each, and all keep "
               "off cores with heavy interrupts. Each rule comes with its evidence. --core gives the cores "
               "that it may use.",
    .examples = {"ccviz advise trace.dat --zoom 2s-", "ccviz advise trace.dat --core 2-15 --emit systemd"},
    .needs = NEEDS_SWITCHES,
    .flags = {flags},
    .run = run,
    .check = deployment_check,
    .lay_out = lay_out,
};
