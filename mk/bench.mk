# The benchmarks. docs/performance.md has their method and results.

$(BUILD)/bench/dat: $(call objects,bench/generate/dat.c bench/generate/simulation.c) $(BUILD)/libccviz-internal.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)
