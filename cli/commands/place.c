// ccviz place: applies a placement to a running process, or takes it back.
#include "base/units.h"
#include "cli/results.h"
#include "cli/running.h"
#include "collector/placement.h"
#include "collector/placer.h"
#include "render/data/deployment.h"

static const struct flag place_flags[] = {
    {"dry-run", NULL, "only list what each thread would get"},
    {"follow", NULL, "stay, and place later threads too, until Ctrl-C"},
    {"undo", NULL, "give every thread its own cores back"},
    EMIT_FLAG,
    {0},
};

static struct ccviz_error *undo(const struct arguments *arguments)
{
    AUTO_PROCESS_TREE struct process_tree tree = {0};
    size_t restored = 0;
    TRY(running_find(arguments, &tree));
    TRY(own_masks_undo(&tree, &restored));
    AUTO_RESULT struct result *result = result_new();
    result_set(result, "restored_threads", "Threads that got their own cores back", COLUMN_COUNT,
               cell_int((int64_t)restored));
    return result_show(arguments, result);
}

static void follow(const struct placement *placement, struct own_masks *masks)
{
    console_note("Placing later threads too. Ctrl-C stops that, and leaves the placement.");
    struct placer *placer = placer_start(placement, masks);
    placer_await(placer);
    AUTO_ERROR struct ccviz_error *warning = placer_stop(&placer);
    if (warning)
        console_warning("%s", warning->message);
}

static struct ccviz_error *apply(const struct arguments *arguments, const struct placement *placement)
{
    bool is_dry = flag_given(arguments, "dry-run");
    AUTO_OWN_MASKS struct own_masks masks = {0};
    TRY(running_find(arguments, &masks.tree));
    TRY(own_masks_open(&masks, is_dry ? MASKS_DRY : MASKS_LEFT));
    int pid = masks.tree.processes.items[0].pid;
    AUTO_RESULT struct result *result = result_new();
    struct ccviz_error *refusal = place_once(placement, &masks, result);
    if (refusal) { // half a placement is nobody's wish
        own_masks_give_all_back(&masks);
        return refusal;
    }
    result_set(result, "applied", NULL, COLUMN_BOOL, cell_int(!is_dry));
    result->closing = is_dry ? string_copy("Nothing was changed.")
                             : string_format("`ccviz place -p %d --undo` takes it back.", pid);
    TRY(result_show(arguments, result));
    if (flag_given(arguments, "follow"))
        follow(placement, &masks);
    return NULL;
}

// Plain lists may be meant for another machine, with more cores than this one.
static struct ccviz_error *emit(const struct arguments *arguments, const char *rules)
{
    AUTO_PLACEMENT struct placement placement = {0};
    AUTO_ERROR struct ccviz_error *needs_machine = placement_parse_for(&placement, rules, NULL, NULL);
    if (needs_machine) {
        placement_free(&placement);
        TRY(placement_parse(&placement, rules));
    }
    AUTO_RESULT struct result *result = result_new();
    deployment_add(result, arguments, &placement);
    return result_show(arguments, result);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    int modes = 0;
    for (const struct flag *flag = place_flags; flag->name; flag++)
        modes += flag_given(arguments, flag->name);
    if (modes > 1)
        return error_usage("give one of --dry-run, --follow, --undo and --emit at a time");
    TRY(result_format_asked(arguments, &(enum result_format){0}));
    TRY(deployment_check(arguments));
    if (flag_given(arguments, "undo"))
        return arguments->operands.count ? error_usage("--undo takes no rules") : undo(arguments);
    if (!arguments->operands.count)
        return error_usage("place needs rules: ccviz place -p PID 'worker-*=2-5;logger=0'");
    if (flag_given(arguments, "emit"))
        return emit(arguments, arguments->operands.items[0]);
    AUTO_PLACEMENT struct placement placement = {0};
    TRY(placement_parse(&placement, arguments->operands.items[0]));
    return apply(arguments, &placement);
}

const struct command place_command = {
    .name = "place",
    .usage = "-p PID RULES [OPTIONS]",
    .summary = "apply a placement to a running process, or undo it",
    .details = "Sets each thread's affinity by the rules, and remembers what it had. With --emit it changes "
               "nothing, and prints the placement for the system that deploys the program.",
    .flags = {running_flags, place_flags, result_flags},
    .examples = {"ccviz place -p 4321 'worker-*=2-5;logger=0' --dry-run", "ccviz place --unit redis --undo",
                 "ccviz place 2-5 --emit systemd"},
    .most_operands = 1,
    .run = run,
};
