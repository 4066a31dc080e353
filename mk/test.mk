# The test suites.

UNIT_OBJECTS := $(call objects,$(call sources,tests/unit))

.PHONY: test-unit test-commands test-races

# It unwinds its own stack, and reads its own debug information.
$(BUILD)/obj/tests/unit/unwind_test.o: override CFLAGS += -g

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(BUILD)/libccviz-internal.a
	@echo "link    $@"
	@$(LINK) -o $@ $^ $(LIBS) -lcunit

test-unit: $(BUILD)/unit-tests ## run the CUnit tests (ONLY=word picks some)
	$(BUILD)/unit-tests $(ONLY)

test-commands: $(BUILD)/ccviz ## run the program as a user would (ONLY=word picks files; EXCEPT=name drops them)
	CCVIZ=$(abspath $(BUILD)/ccviz) node --test --test-reporter=spec \
	    $(filter-out $(EXCEPT:%=tests/commands/%.test.js),$(wildcard tests/commands/*$(ONLY)*.test.js))

# ThreadSanitizer cannot follow the recorder's fences, which order it against other processes. It is not run here.
test-races: $(REPORT_ENGINE) $(BUILD)/bench/dat $(BENCH_INPUTS) ## read large traces on one thread and on many, under ThreadSanitizer
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread -Wno-tsan' \
	    REPORT_ENGINE=$(REPORT_ENGINE) $(BUILD)/tsan/ccviz
	CCVIZ=$(abspath $(BUILD)/tsan/ccviz) GENERATORS=$(abspath $(BUILD)/bench) \
	    node --test --test-reporter=spec tests/races/*.test.js
