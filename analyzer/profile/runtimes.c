// Knows runtimes by their modules and functions.
#include "analyzer/profile/runtimes.h"

#include "base/text.h"

static const struct {
    const char *module; // how its name starts
    const char *advice;
} runtimes[] = {
    {"libjvm.",
     "run java with -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, "
     "or `jcmd PID Compiler.perfmap` before the recording ends"},
    {"node", "run node with --perf-basic-prof"},
    {"libnode.", "run node with --perf-basic-prof"},
    {"libcoreclr.", "run .NET with DOTNET_PerfMapEnabled=1"},
    {"beam.", "run erl with +JPperf true"},
    {"libruby", "run ruby with --yjit-perf"},
};

const char *runtime_map_advice(const struct profile *profile)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        for (uint32_t function = 0; function < function_count(profile->model); function++)
            if (profile->functions[function].total.samples &&
                starts_with(function_describe(profile->model, function).module ?: "", runtimes[i].module))
                return runtimes[i].advice;
    return "have its runtime write /tmp/perf-PID.map or a jitdump";
}

struct weight unnamed_python_weight(const struct profile *profile)
{
    struct weight interpreted = {0};
    for (uint32_t function = 0; function < function_count(profile->model); function++) {
        struct function_facts facts = function_describe(profile->model, function);
        struct weight total = profile->functions[function].total;
        if (total.samples && (starts_with(facts.name, "py::") || ends_with(facts.file ?: "", ".py")))
            return (struct weight){0};
        if (strcmp(facts.name, "_PyEval_EvalFrameDefault") == 0 && total.amount > interpreted.amount)
            interpreted = total;
    }
    return interpreted;
}

struct weight go_system_stack_weight(const struct profile *profile)
{
    struct weight detached = {0};
    tree_each_child (process, &profile->tree, TREE_TOP)
        tree_each_child (node, &profile->tree, process) {
            const struct node *outermost = &profile->tree.nodes.items[node];
            const char *name = function_describe(profile->model, outermost->label).name;
            if (starts_with(name, "runtime.systemstack") || starts_with(name, "runtime.morestack"))
                weight_add(&detached, outermost->cost.total);
        }
    return detached;
}
