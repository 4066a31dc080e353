// Writes a placement for systemd, taskset, a cpuset, Docker or Kubernetes.
#include "render/data/deployment.h"

#include "base/text.h"

struct plan {
    const struct placement *placement;
    struct core_set cores; // of all rules together
    char *list;
};

static void add_shell_word(struct buffer *out, const char *word)
{
    buffer_text(out, "'");
    for (; *word; word++)
        if (*word == '\'')
            buffer_text(out, "'\\''");
        else
            buffer_u8(out, *word);
    buffer_text(out, "'");
}

static void note_seats(struct buffer *out, const struct plan *plan)
{
    bool has_seats = false;
    array_each (rule, &plan->placement->rules)
        has_seats |= rule->seats.count > 0;
    if (has_seats)
        buffer_text(out, "# Not expressed: a core for each thread (compact, spread). The threads share their "
                         "rule's cores.\n");
}

// For the systems that place only whole processes.
static void note_rules_by_thread(struct buffer *out, const struct plan *plan)
{
    bool by_thread = false;
    array_each (rule, &plan->placement->rules) {
        if (!rule->names)
            continue;
        AUTO_FREE char *list = core_set_format(&rule->cores);
        buffer_text(out, "# Not expressed: threads named ");
        text_add_printable(out, rule->names);
        buffer_printf(out, " on cores %s.\n", list);
        by_thread = true;
    }
    if (by_thread)
        buffer_printf(out,
                      "# Every thread, named or not, gets cores %s. `ccviz run` and `ccviz place` keep rules "
                      "by thread.\n",
                      plan->list);
    note_seats(out, plan);
}

static void write_systemd(struct buffer *out, const struct plan *plan)
{
    buffer_text(
        out,
        "# Save as /etc/systemd/system/NAME.service.d/affinity.conf, then run `systemctl daemon-reload`\n"
        "# and restart the service.\n");
    note_rules_by_thread(out, plan);
    buffer_printf(out, "[Service]\nCPUAffinity=\nCPUAffinity=%s\n",
                  plan->list); // the empty one drops earlier lists
}

static void write_taskset(struct buffer *out, const struct plan *plan)
{
    buffer_text(out,
                "#!/bin/sh\n# Places the threads of a running process: sh THIS_FILE PID\n"
                "# Not expressed: child processes, and later threads, which get their creator's cores.\n");
    note_seats(out, plan);
    buffer_text(out, "# shellcheck disable=SC2254 # the pattern is a glob\n"
                     "named() { case $name in $1) true ;; *) false ;; esac; }\n"
                     "for task in /proc/\"${1:?give the pid}\"/task/*; do\n"
                     "    name=$(cat \"$task/comm\") || continue\n");
    array_each (rule, &plan->placement->rules) {
        AUTO_FREE char *list = core_set_format(&rule->cores);
        buffer_printf(out, "    %s named ", rule == plan->placement->rules.items ? "if" : "elif");
        add_shell_word(out, rule->names ?: "*");
        buffer_printf(out, "; then\n        taskset --pid --cpu-list %s \"${task##*/}\"\n", list);
    }
    buffer_text(out, "    fi\ndone\n");
}

static void write_cpuset(struct buffer *out, const struct plan *plan)
{
    buffer_text(
        out,
        "#!/bin/sh\n# Moves a running process into a cpuset of cgroup version 2, as root: sh THIS_FILE PID\n"
        "# It then leaves its present cgroup, with that one's limits. Under systemd, use --emit systemd.\n");
    note_rules_by_thread(out, plan);
    buffer_printf(out,
                  "set -eu\n"
                  "group=/sys/fs/cgroup/placed-${1:?give the pid}\n"
                  "echo +cpuset > /sys/fs/cgroup/cgroup.subtree_control\n"
                  "mkdir -p \"$group\"\n"
                  "echo %s > \"$group/cpuset.cpus\"\n"
                  "echo \"$1\" > \"$group/cgroup.procs\"\n",
                  plan->list);
}

static void write_docker(struct buffer *out, const struct plan *plan)
{
    buffer_text(out, "#!/bin/sh\n# Places a running container: sh THIS_FILE CONTAINER. `docker run` takes "
                     "the same option.\n");
    note_rules_by_thread(out, plan);
    buffer_printf(out, "docker update --cpuset-cpus=%s \"${1:?give the container}\"\n", plan->list);
}

static void write_kubernetes(struct buffer *out, const struct plan *plan)
{
    unsigned count = core_set_count(&plan->cores);
    buffer_text(
        out,
        "# For the container's spec. It gets cores of its own only where the kubelet runs with\n"
        "# cpuManagerPolicy: static, and where each container of the pod also has a memory limit equal to\n"
        "# its request, which makes the pod Guaranteed.\n");
    buffer_printf(out, "# Not expressed: which cores. The kubelet chooses %u, not necessarily %s.\n", count,
                  plan->list);
    note_rules_by_thread(out, plan);
    buffer_printf(out, "resources:\n  requests:\n    cpu: \"%u\"\n  limits:\n    cpu: \"%u\"\n", count,
                  count);
}

// In the order of DEPLOYMENTS.
static void (*const writers[])(struct buffer *out, const struct plan *plan) = {
    write_systemd, write_taskset, write_cpuset, write_docker, write_kubernetes};

struct ccviz_error *deployment_check(const struct arguments *arguments)
{
    return flag_choice(arguments, "emit", DEPLOYMENTS, &(int){0});
}

void deployment_add(struct result *result, const struct arguments *arguments,
                    const struct placement *placement)
{
    int system = -1;
    AUTO_ERROR struct ccviz_error *error = flag_choice(arguments, "emit", DEPLOYMENTS, &system);
    if (error || system < 0)
        return;
    struct plan plan = {placement};
    array_each (rule, &placement->rules)
        core_set_each (core, &rule->cores)
            core_set_add(&plan.cores, core);
    AUTO_FREE char *list = plan.list = core_set_format(&plan.cores);
    AUTO_BUFFER struct buffer text = {0};
    if (placement->rules.count)
        writers[system](&text, &plan);
    else
        buffer_text(&text, "# No placement: leave it to the scheduler.\n");
    result_set(result, "emitted", NULL, COLUMN_TEXT, cell_text(text.bytes));
}
