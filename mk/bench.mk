# The benchmarks. docs/performance.md has their method and results.

.PHONY: bench bench-programs bench-recording

$(BUILD)/bench/dat $(BUILD)/bench/packed_dat $(BUILD)/bench/interrupted_dat: $(BUILD)/bench/%: $(BUILD)/obj/bench/generate/%.o \
        $(call objects,$(addprefix bench/generate/,simulation.c counts.c)) $(BUILD)/libccviz-internal.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bench/count_switches: bench/peers/count_switches.c
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -o $@ $< $$(pkg-config --cflags --libs libtracecmd)

$(BUILD)/bench/load_entries: bench/peers/load_entries.c
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -o $@ $< $$(pkg-config --cflags --libs libkshark)

$(BUILD)/bench/%: bench/workloads/%.c
	$(call build_program,$(CC))

$(BUILD)/bench/marking-v1: bench/workloads/marking.c
	$(call build_program,$(CC) -Itests/fixtures/marks-v1)

bench-programs: $(BUILD)/ccviz $(BUILD)/bench/dat $(BUILD)/bench/packed_dat $(BUILD)/bench/count_switches $(BENCH_INPUTS) \
                $(BUILD)/bench/interrupted_dat $(BUILD)/bench/load_entries

bench: ## time ccviz beside its peers, on 35 GB of traces that it makes (ONLY=dat, indexed, growth, foreign, zoom, events or sql)
	@scripts/packages build bench
	@$(MAKE_FAST) -s bench-programs
	@BUILD=$(BUILD) node bench/run.js $(or $(ONLY),dat indexed growth foreign zoom events sql)

bench-recording: ## as root, trace this machine to see what recording costs
	@scripts/packages build bench
	@$(MAKE_FAST) -s all $(addprefix $(BUILD)/bench/,handoff sorting blocking marking marking-v1)
	@BUILD=$(BUILD) node bench/run.js recording
