# The programs that make the benchmark's traces in formats other than trace.dat.

BENCH_INPUTS := $(addprefix $(BUILD)/bench/,text perf_sched perf_samples)

$(BENCH_INPUTS): $(BUILD)/bench/%: $(call objects,$(addprefix bench/generate/,%.c counts.c simulation.c perf_file.c)) \
                                   $(BUILD)/libccviz-internal.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)
