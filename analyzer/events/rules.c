// The kernel's events that pair up, a row each.
#include "analyzer/events/spans.h"

#include "analyzer/events/system_calls.h"

const struct span_rule system_call_spans = {"sys_enter,sys_enter_*", "sys_exit,sys_exit_*", PER_THREAD,
                                            .value = "id", .name = system_call_name};

const struct span_rule disk_spans = {"block_rq_issue",    "block_rq_complete", PER_KEY,
                                     .key = "dev,sector", .label = "rwbs",     .value = "nr_sector"};

const struct span_rule fault_moments = {"page_fault_user,page_fault_kernel", NULL, PER_THREAD,
                                        .value = "address"};

const struct span_rule frequency_steps = {"cpu_frequency", "cpu_frequency", PER_KEY, .key = "cpu_id",
                                          .value = "state"};

const struct span_rule idle_steps = {"cpu_idle", "cpu_idle", PER_KEY, .key = "cpu_id", .value = "state"};
