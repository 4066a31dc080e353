// A made-up busy server, as scheduler events in about the mix of a real recording: 57% switches, 31% wake-ups
// and 12% migrations. It keeps its own count of what each thread did, for the benchmark to check answers
// against.
#pragma once

#include "events/event.h"

struct simulated_thread {
    int32_t tid;
    string_id name;
    uint16_t core;      // whose queue it is on, or was on last
    uint16_t left_core; // where it last left execution, or NO_CORE
    uint32_t next;      // in its core's queue
    uint64_t switches, cross_core_switches, migrations;
};

struct simulated_core {
    uint32_t running, first_queued, last_queued; // threads; 0 is none
    string_id idle_name;
};

struct simulation {
    struct strings strings;
    ARRAY(struct simulated_thread) threads; // from index 1
    ARRAY(struct simulated_core) cores;
    ARRAY(uint32_t) sleepers;
    uint64_t random;
    int64_t now_ns;
    uint32_t woken; // and still to be moved, or 0
};

void simulation_start(struct simulation *simulation, unsigned cores, unsigned threads);
struct event simulation_next(struct simulation *simulation); // times rise strictly
void simulation_free(struct simulation *simulation);
