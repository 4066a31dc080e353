// Numbers and types from protos/perfetto/trace/ftrace in Perfetto's source.
#include "formats/perfetto/schema.h"

#include "base/array.h"

// clang-format off
#define WAKE {"s comm", "i pid", "i prio", "i success", "i target_cpu"}
#define TASK {"s comm", "i pid", "i prio"}
#define CLOCK {"s name", "u state", "u cpu_id"}
#define REQUEST {"u dev", "u sector", "u nr_sector", "u bytes", "s rwbs", "s comm", "s cmd"}

// By number.
static const struct schema_event events[] = {
    {3, "ftrace", "print", {"x ip", "s buf"}},
    {4, "sched", "sched_switch",
     {"s prev_comm", "i prev_pid", "i prev_prio", "i prev_state", "s next_comm", "i next_pid", "i next_prio"}},
    {11, "power", "cpu_frequency", {"u state", "u cpu_id"}},
    {12, "power", "cpu_frequency_limits", {"u min_freq", "u max_freq", "u cpu_id"}},
    {13, "power", "cpu_idle", {"u state", "u cpu_id"}},
    {14, "power", "clock_enable", CLOCK},
    {15, "power", "clock_disable", CLOCK},
    {16, "power", "clock_set_rate", CLOCK},
    {17, "sched", "sched_wakeup", WAKE},
    {18, "sched", "sched_blocked_reason", {"i pid", "x caller", "u io_wait"}},
    {20, "sched", "sched_waking", WAKE},
    {21, "ipi", "ipi_entry", {"s reason"}},
    {22, "ipi", "ipi_exit", {"s reason"}},
    {24, "irq", "softirq_entry", {"u vec"}},
    {25, "irq", "softirq_exit", {"u vec"}},
    {26, "irq", "softirq_raise", {"u vec"}},
    {36, "irq", "irq_handler_entry", {"i irq", "s name"}},
    {37, "irq", "irq_handler_exit", {"i irq", "i ret"}},
    {45, "block", "block_rq_issue", REQUEST},
    {113, "power", "suspend_resume", {"s action", "i val", "u start"}},
    {114, "sched", "sched_wakeup_new", WAKE},
    {125, "block", "block_rq_complete",
     {"u dev", "u sector", "u nr_sector", "i errors", "s rwbs", "s cmd", "i error"}},
    {126, "block", "block_rq_insert", REQUEST},
    {235, "task", "task_newtask", {"i pid", "s comm", "x clone_flags", "i oom_score_adj"}},
    {236, "task", "task_rename", {"i pid", "s oldcomm", "s newcomm", "i oom_score_adj"}},
    {237, "sched", "sched_process_exec", {"s filename", "i pid", "i old_pid"}},
    {238, "sched", "sched_process_exit", {"s comm", "i pid", "i tgid", "i prio"}},
    {239, "sched", "sched_process_fork", {"s parent_comm", "i parent_pid", "s child_comm", "i child_pid"}},
    {240, "sched", "sched_process_free", TASK},
    {329, "raw_syscalls", "sys_enter", {"i id", "r args"}},
    {330, "raw_syscalls", "sys_exit", {"i id", "i ret"}},
    {353, "sched", "sched_pi_setprio", {"s comm", "i newprio", "i oldprio", "i pid"}},
    {491, "sched", "sched_migrate_task", {"s comm", "i pid", "i prio", "i orig_cpu", "i dest_cpu"}},
    {559, "irq_vectors", "local_timer_entry", {"i vector"}},
    {560, "irq_vectors", "local_timer_exit", {"i vector"}},
};
// clang-format on

const struct schema_event *schema_event_numbered(uint32_t number)
{
    size_t index = first_at_least(events, COUNT_OF(events), number, number);
    return index < COUNT_OF(events) && events[index].number == number ? &events[index] : NULL;
}

const struct schema_event *schema_event_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (strcmp(events[i].name, name) == 0)
            return &events[i];
    return NULL;
}
