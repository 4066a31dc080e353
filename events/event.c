// What each kind of event is.
#include "events/event.h"

#define SCHEDULER .from_scheduler = true, .names_thread = true

const struct event_traits event_traits[EVENT_KINDS] = {
    [EVENT_SWITCH] = {SCHEDULER, .shows_core_recorded = true},
    [EVENT_WAKE] = {SCHEDULER, .shows_core_recorded = true},
    [EVENT_MIGRATE] = {SCHEDULER, .shows_core_recorded = true},
    [EVENT_FORK] = {SCHEDULER, .shows_core_recorded = true, .is_life_event = true},
    [EVENT_EXEC] = {SCHEDULER, .shows_core_recorded = true, .is_life_event = true},
    [EVENT_EXIT] = {SCHEDULER, .shows_core_recorded = true, .is_life_event = true},
    [EVENT_RENAME] = {SCHEDULER, .is_life_event = true},
    [EVENT_PROCESS] = {.names_thread = true},
    [EVENT_SAMPLE] = {.has_stack = true},
    [EVENT_WAIT_STACK] = {.has_stack = true},
    [EVENT_WAKE_STACK] = {.has_stack = true},
    [EVENT_PAUSE] = {.sets_paused = true},
    [EVENT_RESUME] = {.sets_paused = true},
};
