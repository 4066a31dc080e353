// Chooses what to measure, and makes tables of it.
#include "collector/calibration/calibration.h"

#include "base/file.h"
#include "base/units.h"
#include "collector/calibration/probes.h"
#include "collector/process_tree.h"
#include "collector/recording/counters.h"

#include <time.h>

#define MOVE_BUDGET_NS NS_PER_S // for each of at most 12 figures
#define WAKE_BUDGET_NS (NS_PER_S / 2)
#define MAP_BUDGET_NS (8 * NS_PER_S)
#define IDLE_CHECK_NS (200 * NS_PER_MS)

enum {
    MOST_MAPPED_CORES = 32,
    LARGEST_WORKING_SET = 32 << 20,
    SMALLEST_WORKING_SET = 4 << 10,
    MOST_CACHES = 8,
    BUSY_PERCENT = 25,
};

struct calibration {
    const struct topology *topology;
    struct progress *progress;
    struct core_set allowed;
    struct prices *prices;
    struct result *result;
    size_t noisy;
};

// The largest power of two within half of each cache, so that the rest of the program has room too.
static void find_working_sets(struct calibration *calibration, unsigned core, size_t sizes[WORKING_SETS])
{
    int64_t caches[WORKING_SETS] = {0};
    for (int index = 0; index < MOST_CACHES; index++) {
        AUTO_FREE char *folder = string_format("/sys/devices/system/cpu/cpu%u/cache/index%d", core, index);
        AUTO_FREE char *level = file_text("%s/level", folder), *type = file_text("%s/type", folder),
                       *size = file_text("%s/size", folder);
        if (!level || !type || !size || strcmp(type, "Instruction") == 0)
            continue;
        long place = CLAMP_TO(strtol(level, NULL, 10) - 1, WORKING_SET_L1, WORKING_SET_LAST_LEVEL);
        ccviz_error_free(parse_size(size, &caches[place]));
    }
    if (!caches[WORKING_SET_L1] || !caches[WORKING_SET_L2]) {
        result_warn(calibration->result,
                    "the kernel gives no cache sizes for core %u, so 32 KiB, 512 KiB and 8 MiB are assumed",
                    core);
        memcpy(caches, (int64_t[]){32 << 10, 512 << 10, 8 << 20}, sizeof caches);
    }
    for (enum working_set set = 0; set < WORKING_SETS; set++) {
        sizes[set] = caches[set] ? SMALLEST_WORKING_SET : 0;
        while (sizes[set] && sizes[set] < LARGEST_WORKING_SET && sizes[set] * 4 <= (size_t)caches[set])
            sizes[set] *= 2;
    }
}

// The last such pair, since the first cores take most of a machine's interrupts.
static bool find_pair(const struct calibration *calibration, enum distance distance, struct core_pair *pair)
{
    bool found = false;
    core_set_each (from, &calibration->allowed)
        core_set_each (to, &calibration->allowed)
            if (to < from && topology_distance(calibration->topology, from, to) == distance) {
                *pair = (struct core_pair){from, to};
                found = true;
            }
    return found;
}

struct figure_row {
    enum distance distance;
    struct core_pair cores;
    size_t working_set_bytes; // 0 for a wake-up
    struct measurement measured;
};

static void put_quality(struct row_writer *out, const struct figure_row *row)
{
    PUT(out, cell_int(row->measured.spread_ns), "spread_ns", "Spread", COLUMN_DURATION,
        "between the quartiles of the tries");
    PUT(out, cell_int((int64_t)row->measured.tries), "tries", "Tries", COLUMN_COUNT,
        "how often it was measured");
    PUT(out, cell_int(measurement_is_noisy(row->measured)), "noisy", "Too Noisy", COLUMN_BOOL,
        "its median is uncertain by more than a quarter");
    PUT(out, cell_int(row->cores.from), "from_core", "From", COLUMN_ID, "the first core of the pair",
        COLUMN_DETAIL);
    PUT(out, cell_int(row->cores.to), "to_core", "To", COLUMN_ID, "the second", COLUMN_DETAIL);
}

static void put_cost(struct row_writer *out, const struct figure_row *row)
{
    PUT(out, cell_text(distance_names[row->distance]), "distance", "Distance", COLUMN_TEXT,
        "what the two cores share");
    PUT(out, cell_int((int64_t)row->working_set_bytes), "working_set_bytes", "Working Set, Bytes",
        COLUMN_COUNT, "about half of a cache");
    PUT(out, cell_int(row->measured.median_ns), "cost_ns", "Lost", COLUMN_DURATION,
        "on the first pass after a move, against staying put: the median");
    put_quality(out, row);
}

static void put_wake(struct row_writer *out, const struct figure_row *row)
{
    PUT(out, cell_text(distance_names[row->distance]), "distance", "Distance", COLUMN_TEXT,
        "what the two cores share");
    PUT(out, cell_int(row->measured.median_ns), "latency_ns", "Latency", COLUMN_DURATION,
        "from the wake-up until the sleeper runs: the median");
    put_quality(out, row);
}

static struct ccviz_error *measure_distance(struct calibration *calibration, struct figure_row row)
{
    size_t sizes[WORKING_SETS];
    find_working_sets(calibration, row.cores.from, sizes);
    TRY(measure_wake(row.cores, WAKE_BUDGET_NS, &row.measured));
    put_wake(NEW_ROW_OF(result_table(calibration->result, "wakes"), 0), &row);
    for (enum working_set set = 0; set < WORKING_SETS && sizes[set]; set++) {
        progress_report(calibration->progress, "timing moves", row.distance * WORKING_SETS + set,
                        (uint64_t)DISTANCE_UNKNOWN * WORKING_SETS);
        row.working_set_bytes = sizes[set];
        TRY(measure_move(row.cores, sizes[set], MOVE_BUDGET_NS, &row.measured));
        put_cost(NEW_ROW_OF(result_table(calibration->result, "costs"), 0), &row);
        bool is_noisy = measurement_is_noisy(row.measured);
        calibration->prices->of[row.distance][set] = (struct price){!is_noisy, row.measured.median_ns};
        calibration->noisy += is_noisy;
    }
    return NULL;
}

static struct core_set cores_to_map(struct calibration *calibration)
{
    unsigned count = core_set_count(&calibration->allowed), place = 0;
    struct core_set chosen = {0};
    core_set_each (core, &calibration->allowed)
        if (place++ * MOST_MAPPED_CORES % count < MOST_MAPPED_CORES)
            core_set_add(&chosen, core);
    if (count > MOST_MAPPED_CORES)
        result_warn(calibration->result,
                    "the map has %d of the %u cores, evenly spaced; `taskset` chooses others",
                    MOST_MAPPED_CORES, count);
    return chosen;
}

static struct ccviz_error *map_wakes(struct calibration *calibration)
{
    struct core_set cores = cores_to_map(calibration);
    int64_t count = core_set_count(&cores), deadline_ns = monotonic_ns() + 3 * MAP_BUDGET_NS / 2;
    struct table *table = result_add_table(
        calibration->result,
        table_new("matrix", NULL, &(struct column){"from", "From", COLUMN_ID, "the waker's core"}, 1));
    core_set_each (core, &cores) {
        AUTO_FREE char *key = string_format("to.%u", core);
        table_insert_column(table, table->columns.count,
                            &(struct column){key, key + strlen("to."), COLUMN_COUNT, "nanoseconds"});
    }
    core_set_each (from, &cores) {
        progress_report(calibration->progress, "timing wake-ups", table->rows.count, count);
        struct row *row = table_add(table, cell_int(from));
        row->id = from;
        size_t column = 0;
        core_set_each (to, &cores) {
            struct measurement latency;
            column++;
            if (to == from || monotonic_ns() > deadline_ns)
                continue;
            TRY(measure_wake((struct core_pair){from, to}, MIN(MAP_BUDGET_NS / count / count, WAKE_BUDGET_NS),
                             &latency));
            table_set(table, row, column, cell_int(latency.median_ns));
        }
    }
    if (monotonic_ns() > deadline_ns)
        result_warn(calibration->result, "the machine was too busy to finish the map in time");
    return NULL;
}

// Other work evicts the working set and keeps cores awake, which shifts a figure without widening its spread.
static void warn_unless_idle(struct result *result)
{
    struct machine_reading before = machine_read();
    nanosleep(&(struct timespec){.tv_nsec = IDLE_CHECK_NS}, NULL);
    struct machine_reading after = machine_read();
    double busy_percent = machine_busy_percent(&before, &after);
    if (busy_percent >= BUSY_PERCENT)
        result_warn(result, "other work kept the machine %.0f%% busy, and these figures include its effect",
                    busy_percent);
}

static struct ccviz_error *measure_all(struct calibration *calibration)
{
    struct result *result = calibration->result;
    warn_unless_idle(result);
    put_cost(HEADING_OF(result_add_table(result, table_new("costs", "Time Lost After a Move", NULL, 0))),
             NULL);
    put_wake(HEADING_OF(result_add_table(result, table_new("wakes", "Wake-up Latency", NULL, 0))), NULL);
    AUTO_BUFFER struct buffer lacking = {0};
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++) {
        struct figure_row row = {distance};
        if (find_pair(calibration, distance, &row.cores))
            TRY(measure_distance(calibration, row));
        else
            buffer_printf(&lacking, "%s%s", lacking.size ? ", " : "", distance_names[distance]);
    }
    result_set(result, "lacking_distances", lacking.size ? "Distances that this machine lacks" : NULL,
               COLUMN_TEXT, cell_text(lacking.bytes));
    if (calibration->noisy)
        result_warn(result, "%zu figure%s too noisy to use; run it again while the machine is idle",
                    calibration->noisy, calibration->noisy == 1 ? " is" : "s are");
    return map_wakes(calibration);
}

struct ccviz_error *calibrate(const struct topology *topology, struct progress *progress,
                              struct prices *prices, struct result *result)
{
    struct calibration calibration = {topology, progress, .prices = prices, .result = result};
    if (!affinity_get(0, &calibration.allowed))
        return error_errno("cannot learn which cores ccviz may use");
    if (core_set_count(&calibration.allowed) < 2)
        return error_new("ccviz may use just one core here, so there is no crossing to measure; widen its "
                         "affinity or cpuset");
    struct ccviz_error *error = measure_all(&calibration);
    affinity_set(0, &calibration.allowed);
    return error;
}
