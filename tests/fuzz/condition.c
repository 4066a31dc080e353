// Fuzzes --name and --where: the input's first line, and the rest.
#include "analyzer/events/listing.h"
#include "tests/fuzz/harness.h"

static const char trace[] = "a-1 [000] 5.000000: sched_switch: a:1 [120] S ==> b:2 [120]\n"
                            "b-2 [000] 6.000000: irq_handler_entry: irq=40 name=nvme0q1\n"
                            "b-2 [000] 7.000000: kfree: ptr=0xffff8800 bytes=-1\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct model *model;
    if (!model)
        model = fuzz_open((const uint8_t *)trace, strlen(trace));
    AUTO_FREE char *text = string_copy_part((const char *)data, size);
    char *rest = text;
    const char *names = strsep(&rest, "\n"), *condition = rest;
    AUTO_SELECTION struct selection selection = {0};
    AUTO_LISTING struct listing listing = {0};
    AUTO_ERROR struct ccviz_error *error =
        selection_resolve(model, &(struct selection_request){0}, &selection)
            ?: listing_open(
                   &listing, model, &selection,
                   &(struct listing_request){{&names, *names != '\0'}, {&condition, condition != NULL}});
    if (!error)
        table_free(listing_count(&listing));
    return 0;
}
