// ccviz calibrate: what a crossing costs on this machine.
#include "cli/traces.h"
#include "collector/calibration/calibration.h"
#include "collector/calibration/saved.h"
#include "formats/topology.h"
#include "render/pictures/distance_pictures.h"

static const struct flag calibrate_flags[] = {
    {"no-save", NULL, "only print the figures"},
    {0},
};

// A noisy run does not wipe out what a quiet one found.
static struct ccviz_error *save_over_earlier(const struct prices *fresh)
{
    struct prices prices = saved_prices_read();
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++)
        for (enum working_set set = 0; set < WORKING_SETS; set++)
            if (fresh->of[distance][set].known)
                prices.of[distance][set] = fresh->of[distance][set];
    return saved_prices_write(&prices);
}

static void save(const struct arguments *arguments, const struct prices *prices, struct result *result)
{
    AUTO_FREE char *path = saved_prices_path(), *text = prices_format(prices);
    bool saves = *text && !flag_given(arguments, "no-save");
    AUTO_ERROR struct ccviz_error *error = saves ? save_over_earlier(prices) : NULL;
    if (error)
        result_warn(result, "%s", error->message);
    result_set(result, "saved_to", NULL, COLUMN_TEXT, cell_text(saves && !error ? path : NULL));
    result->closing =
        saves && !error ? string_format("Saved to %s. Traces recorded from now on carry these prices.", path)
                        : string_copy("Nothing was saved.");
}

static struct ccviz_error *run(struct arguments *arguments)
{
    enum result_format format;
    const char *picture_path;
    TRY(result_format_asked(arguments, &format));
    TRY(picture_path_asked(arguments, "calibration.svg", &picture_path));
    AUTO(facts_free) struct trace_facts machine = {0};
    TRY(topology_of_machine(&machine.topology, &machine.strings));
    struct prices prices = {0};
    AUTO_RESULT struct result *result = result_new();
    TRY(calibrate(&machine.topology, console_progress(), &prices, result));
    save(arguments, &prices, result);
    if (picture_path) {
        AUTO_CANVAS struct canvas canvas = {picture_theme_asked(arguments)};
        draw_calibration(&canvas, &machine, result);
        TRY(picture_save(&canvas, picture_path));
    }
    if (format == FORMAT_TABLE && !flag_given(arguments, "table")) // the picture has it
        result_remove_table(result, result_table(result, "matrix"));
    return result_show(arguments, result);
}

const struct command calibrate_command = {
    .name = "calibrate",
    .usage = "[OPTIONS]",
    .summary = "measure what a crossing costs on this machine",
    .details =
        "Measures the time lost after a move at each distance, and the latency of a wake-up between cores, "
        "which it "
        "draws as a map. It needs no privilege and takes under 30 s. Run it while the machine is idle.",
    .flags = {calibrate_flags, picture_flags, result_flags},
    .examples = {"ccviz calibrate", "ccviz calibrate --no-save --format json"},
    .run = run,
};
