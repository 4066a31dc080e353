// Call stacks, each distinct one stored once.
#include "events/stacks.h"

uint32_t stacks_module(struct stacks *stacks, struct module module)
{
    return array_intern(&stacks->modules, &stacks->module_ids, &module);
}

uint32_t stacks_function(struct stacks *stacks, struct function function)
{
    for (uint64_t key = hash_mix(map_key(function.name, function.module), function.file);; key++) {
        uint32_t id = map_get(&stacks->function_ids, key);
        if (id == MAP_ABSENT) {
            map_put(&stacks->function_ids, key, stacks->functions.count);
            array_push(&stacks->functions, function);
            return stacks->functions.count - 1;
        }
        struct function *known = &stacks->functions.items[id];
        if (known->name == function.name && known->module == function.module &&
            known->file == function.file) {
            known->address = known->address ?: function.address; // an inlined copy has none
            return id;
        }
    }
}

uint32_t stacks_frame(struct stacks *stacks, struct frame frame)
{
    return array_intern(&stacks->frames, &stacks->frame_ids, &frame);
}

uint32_t stacks_push(struct stacks *stacks, uint32_t caller, uint32_t frame)
{
    uint32_t id = map_get(&stacks->stack_ids, map_key(caller, frame));
    if (id != MAP_ABSENT)
        return id;
    map_put(&stacks->stack_ids, map_key(caller, frame), stacks->stacks.count);
    array_push(&stacks->stacks, {caller, frame});
    return stacks->stacks.count - 1;
}

uint32_t stacks_truncated_root(struct stacks *stacks, struct strings *strings)
{
    struct function function = {
        .name = strings_intern(strings, TRUNCATED_FUNCTION),
        .module = stacks_module(stacks, (struct module){0}),
    };
    struct frame frame = {.function = stacks_function(stacks, function)};
    return stacks_push(stacks, NO_STACK, stacks_frame(stacks, frame));
}

void stacks_free(struct stacks *stacks)
{
    array_free(&stacks->modules);
    array_free(&stacks->functions);
    array_free(&stacks->frames);
    array_free(&stacks->stacks);
    array_free(&stacks->sources);
    map_free(&stacks->module_ids);
    map_free(&stacks->function_ids);
    map_free(&stacks->frame_ids);
    map_free(&stacks->stack_ids);
}
