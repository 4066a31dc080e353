# The checks under ASan and UBSan. One build by clang, with libFuzzer's probes, serves the test suites and the
# fuzzers, of which each C file in tests/fuzz is one.

SANITIZED      := $(BUILD)/sanitized
SANITIZE       := -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all \
                  -fno-omit-frame-pointer
CLANG          ?= clang
SANITIZED_MAKE  = --no-print-directory BUILD=$(SANITIZED) CC='$(CLANG)' CFLAGS='$(SANITIZE)' \
                  REPORT_ENGINE=$(REPORT_ENGINE)

KNOWN_LEAKS    := LSAN_OPTIONS=suppressions=$(abspath tests/leaks.txt):print_suppressions=0

FUZZ         := $(BUILD)/fuzz
FUZZ_TARGETS := $(filter-out harness,$(basename $(notdir $(wildcard tests/fuzz/*$(ONLY)*.c))))
FUZZ_SECONDS ?= 600
REPLAY_RUNS  := 300

# $(call run_fuzzer,TARGET,CORPUS,OPTIONS): what it finds is kept as $(FUZZ)/TARGET-crash-….
run_fuzzer = mkdir -p $(2) && CCVIZ_JOBS=1 DEBUGINFOD_URLS= $(KNOWN_LEAKS) \
    $(SANITIZED)/fuzzers/$(1) -max_len=65536 -timeout=60 -malloc_limit_mb=512 -artifact_prefix=$(FUZZ)/$(1)- $(3) \
    $(2) $(FUZZ)/seeds/$(1) 2>$(FUZZ)/$(1).log || { tail -n 60 $(FUZZ)/$(1).log; exit 1; }; \
    echo "fuzz    $(1): $$(tail -n 1 $(FUZZ)/$(1).log)"

.PHONY: sanitized-library fuzzers test-sanitized fuzz test-fuzz

# Made first and alone, so that two runs of make at once never write the same object.
sanitized-library: $(REPORT_ENGINE)
	@$(MAKE) $(SANITIZED_MAKE) $(SANITIZED)/libccviz-internal.a

test-sanitized: sanitized-library ## run the unit and command tests under ASan and UBSan
	@$(KNOWN_LEAKS) $(MAKE) $(SANITIZED_MAKE) test-unit test-commands

fuzzers: sanitized-library $(FUZZ)/seeds/written
	@$(MAKE) $(SANITIZED_MAKE) $(addprefix $(SANITIZED)/fuzzers/,$(FUZZ_TARGETS))

$(BUILD)/fuzzers/%: $(call objects,tests/fuzz/%.c tests/fuzz/harness.c) $(BUILD)/libccviz-internal.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(FUZZ)/seeds/written: tests/fuzz/seeds.js $(wildcard tests/commands/traces/*.js tests/fixtures/*.dat) | $(BUILD)/ccviz
	@node tests/fuzz/seeds.js $(BUILD)/ccviz $(@D) $(filter %.dat,$^)
	@touch $@

fuzz: $(addprefix fuzz-,$(FUZZ_TARGETS)) ## fuzz each parser for FUZZ_SECONDS (ONLY=word picks some)

fuzz-%: fuzzers
	@$(call run_fuzzer,$*,$(FUZZ)/corpus/$*,-max_total_time=$(FUZZ_SECONDS))

test-fuzz: $(addprefix replay-,$(FUZZ_TARGETS)) ## give each fuzzer its seeds and a fixed series of changes to them

replay-%: fuzzers
	@rm -rf $(FUZZ)/replay/$*
	@$(call run_fuzzer,$*,$(FUZZ)/replay/$*,-seed=1 -runs=$(REPLAY_RUNS))
