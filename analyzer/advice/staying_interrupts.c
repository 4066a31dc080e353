// Ticks and loopback traffic follow the program wherever it goes. Interrupts stay behind where a device
// raises them, or where they come while others have the core.
#include "analyzer/advice/staying_interrupts.h"

#include "analyzer/events/interrupt_times.h"
#include "analyzer/model/cursors.h"
#include "base/units.h"

enum {
    LEAST_DEVICE_INTERRUPTS_A_SECOND = 20
};

struct core_sums {
    int64_t taken_ns, from_others_ns, others_ns;
    uint64_t from_devices;
};

struct summing {
    const struct selection *selection;
    struct core_sums *cores;
};

static bool is_another(const struct selection *selection, uint32_t occupant)
{
    return occupant < FIRST_THREAD || !selection->threads[occupant];
}

static void add_interruption(void *context, const struct interruption *interruption)
{
    const struct summing *summing = context;
    const struct interrupt_piece *piece = interruption->piece;
    struct core_sums *sums = &summing->cores[interruption->core];
    int64_t ns = interruption->during.end_ns - interruption->during.start_ns;
    sums->taken_ns += ns;
    sums->from_others_ns += is_another(summing->selection, interruption->occupant) ? ns : 0;
    sums->from_devices += piece->start_ns == interruption->during.start_ns &&
                          interruption->interrupts->sources.items[piece->source].kind == INTERRUPT_DEVICE;
}

double *staying_interrupt_shares(const struct model *model, const struct selection *selection)
{
    double *shares = allocate(MAX_CORES, sizeof *shares);
    if (!model_has_interrupts(model))
        return shares;
    AUTO_FREE struct core_sums *cores = allocate(MAX_CORES, sizeof *cores);
    AUTO_INTERRUPT_READER struct interrupt_reader reader =
        interruptions_visit(model, selection, add_interruption, &(struct summing){selection, cores});
    each_window (window, model, selection_range(selection))
        core_set_each (core, &model->rows)
            each_row (slice, core_slices(model, core, window))
                if (is_another(selection, slice->occupant))
                    cores[core].others_ns +=
                        MIN(slice->end_ns, window.end_ns) - MAX(slice->start_ns, window.start_ns);
    double recorded_ns = (double)MAX(model_recorded_ns(model, selection->start_ns, selection->end_ns), 1);
    core_set_each (core, &model->rows) {
        const struct core_sums *sums = &cores[core];
        if ((double)sums->from_devices * NS_PER_S / recorded_ns >= LEAST_DEVICE_INTERRUPTS_A_SECOND ||
            (sums->others_ns &&
             (double)sums->from_others_ns / (double)sums->others_ns >= HEAVY_INTERRUPT_SHARE))
            shares[core] = (double)sums->taken_ns / recorded_ns;
    }
    return shares;
}
