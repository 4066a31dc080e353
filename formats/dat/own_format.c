// The tables that tie the numbers in ccviz's own sections to this build's structures.
#include "formats/dat/own_format.h"

#define AT(member) offsetof(struct trace_facts, member)

const struct own_scalar own_scalars[] = {
    {16, OWN_TEXT, AT(kernel)},
    {17, OWN_TEXT, AT(command_line)},
    {18, OWN_FLAG, AT(partial)},
    {19, OWN_FLAG, AT(recorded_throughout)},
    {20, OWN_FLAG, AT(targets_only)},
    {21, OWN_FLAG, AT(has_target)},
    {22, OWN_FLAG, AT(migrations_recorded)},
    {23, OWN_COUNTER, AT(wall_ns)},
    {24, OWN_U32, AT(exit_status)},
    {25, OWN_COUNTER, AT(counters.quota_periods)},
    {26, OWN_COUNTER, AT(counters.throttled_periods)},
    {27, OWN_COUNTER, AT(counters.throttled_ns)},
    {28, OWN_COUNTER, AT(counters.steal_ns)},
    {29, OWN_COUNTER, AT(counters.interrupt_ns)},
    {30, OWN_TEXT, AT(sampling.event)},
    {31, OWN_FLAG, AT(sampling.amount_is_ns)},
    {32, OWN_FLAG, AT(sampling.amount_is_count)},
    {33, OWN_FLAG, AT(sampling.untimed)},
    {34, OWN_U64, AT(sampling.lost)},
    {35, OWN_U64, AT(lost_events)},
};

const size_t own_scalar_count = COUNT_OF(own_scalars);

// Details, and the kinds of modules, are stored as their enums have them.
_Static_assert(LEFT_UNCOUNTED == 5 && WAKE_NEW == 2 && FORK_PROCESS == 2 && MARK_END == 2 && MODULE_JIT == 2,
               "files hold these numbers: add new ones at the end");

#define HAS(part) (1 << PART_##part)

const struct own_kind own_kinds[] = {
    [EVENT_SWITCH] = {1, LEFT_UNCOUNTED, HAS(OTHER_TID) | HAS(OTHER_NAME), true, false, "switch"},
    [EVENT_WAKE] = {2, WAKE_NEW, HAS(OTHER_TID), true, false, "wake"},
    [EVENT_MIGRATE] = {3, 0, HAS(FROM_CORE) | HAS(TO_CORE), true, false, "migrate"},
    [EVENT_FORK] = {4, FORK_PROCESS, HAS(OTHER_TID), false, false, "fork"},
    [EVENT_EXEC] = {5, 0, HAS(OTHER_TID), false, false, "exec"},
    [EVENT_EXIT] = {6, 0, 0, false, false, "exit"},
    [EVENT_RENAME] = {7, 0, 0, false, true},
    [EVENT_PROCESS] = {8, 0, HAS(OTHER_TID), false, true},
    [EVENT_TARGET] = {9, 0, 0, false, true},
    [EVENT_AFFINITY] = {10, 0, 0, false, true, "affinity"},
    [EVENT_RUNNING] = {11, 0, 0, true, false},
    [EVENT_SAMPLE] = {12, 0, HAS(STACK) | HAS(AMOUNT), false, false, "sample"},
    [EVENT_WAIT_STACK] = {13, 0, HAS(STACK) | HAS(AMOUNT), false, false, "wait_stack"},
    [EVENT_MARK] = {14, MARK_END, 0, false, false, "mark"},
    [EVENT_LOST] = {15, 0, HAS(AMOUNT), true, false},
    [EVENT_PAUSE] = {16, 0, 0, false, false},
    [EVENT_RESUME] = {17, 0, 0, false, false},
    [EVENT_WAKE_STACK] = {18, 0, HAS(STACK) | HAS(AMOUNT), false, false, "wake_stack"},
    [EVENT_REFILL] = {19, 0, HAS(OTHER_TID) | HAS(AMOUNT), false, false, "quota_refill"},
    [EVENT_POLICY] = {20, 0, 0, false, true},
};
