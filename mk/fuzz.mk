# The fuzzers: one for each C file in tests/fuzz, built by clang with libFuzzer, ASan and UBSan.

FUZZ_TARGETS := $(filter-out harness,$(basename $(notdir $(wildcard tests/fuzz/*$(ONLY)*.c))))
FUZZ         := $(BUILD)/fuzz
FUZZ_SECONDS ?= 600
REPLAY_RUNS  := 2000

# $(call run_fuzzer,TARGET,CORPUS,OPTIONS): what it finds is kept as $(FUZZ)/TARGET-crash-….
run_fuzzer = mkdir -p $(2) $(FUZZ)/seeds/$(1) && \
    $(FUZZ)/fuzzers/$(1) -max_len=65536 -timeout=60 -malloc_limit_mb=512 -artifact_prefix=$(FUZZ)/$(1)- $(3) \
    $(2) $(FUZZ)/seeds/$(1) 2>$(FUZZ)/$(1).log || { tail -n 60 $(FUZZ)/$(1).log; exit 1; }; \
    echo "fuzz    $(1): $$(tail -n 1 $(FUZZ)/$(1).log)"

.PHONY: fuzzers fuzz test-fuzz

fuzzers: $(FUZZ)/seeds/written
	@$(MAKE) --no-print-directory BUILD=$(FUZZ) CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
	    $(addprefix $(FUZZ)/fuzzers/,$(FUZZ_TARGETS))

$(BUILD)/fuzzers/%: $(call objects,tests/fuzz/%.c tests/fuzz/harness.c) $(BUILD)/libccviz-internal.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(FUZZ)/seeds/written: tests/fuzz/seeds.js $(wildcard tests/commands/traces/*.js tests/fixtures/*.dat) | $(BUILD)/bench/dat
	@node tests/fuzz/seeds.js $(@D)
	@mkdir -p $(@D)/dat
	@$(BUILD)/bench/dat 2 4 40 $(@D)/dat/version-6 >/dev/null
	@$(foreach trace,$(filter %.dat,$^),cp $(trace) $(@D)/dat;)
	@touch $@

fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS)) ## fuzz each parser for FUZZ_SECONDS (ONLY=word picks some)

fuzz-%: fuzzers
	@$(call run_fuzzer,$*,$(FUZZ)/corpus/$*,-max_total_time=$(FUZZ_SECONDS))

test-fuzz: $(addprefix replay-,$(FUZZ_TARGETS)) ## give each fuzzer its seeds and a fixed series of changes to them

replay-%: fuzzers
	@rm -rf $(FUZZ)/replay/$*
	@$(call run_fuzzer,$*,$(FUZZ)/replay/$*,-seed=1 -runs=$(REPLAY_RUNS))
