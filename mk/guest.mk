# The examples, and the tests that need a kernel: they run in one boot of a QEMU guest.

programs_in   = $(patsubst $(1)/%,$(BUILD)/$(2)/%,$(basename $(wildcard $(1)/*.c $(1)/*.cc)))
EXAMPLES     := $(call programs_in,examples,examples)
WORKLOADS    := $(call programs_in,tests/guest/workloads,workloads)
GUEST_TESTS  := $(wildcard tests/guest/*$(ONLY)*.test.js)

# Built as a distribution would, whatever CFLAGS says. A workload adds to these: `$(BUILD)/workloads/NAME: OWN_FLAGS = …`.
PROGRAM_FLAGS = -O2 -g -Wall -Wextra $(if $(WERROR),-Werror) -D_GNU_SOURCE -I. -Iinclude -pthread \
                -ffile-prefix-map=$(CURDIR)=.
define build_program
@echo "compile $<"
@mkdir -p $(@D) $(BUILD)/obj/programs
@$(1) $(PROGRAM_FLAGS) -MMD -MP -MT $@ -MF $(BUILD)/obj/programs/$(@F).d -o $@ $< $(OWN_FLAGS)
endef

.PHONY: examples guest-programs test-guest

examples: $(EXAMPLES) ## build the programs to try ccviz on, into build/examples

guest-programs: $(BUILD)/ccviz $(EXAMPLES) $(WORKLOADS)

$(BUILD)/examples/%: examples/%.c
	$(call build_program,$(CC))

$(BUILD)/workloads/%: tests/guest/workloads/%.c
	$(call build_program,$(CC))

$(BUILD)/workloads/%: tests/guest/workloads/%.cc
	$(call build_program,$(CXX))

test-guest: guest-programs ## record on a real kernel, in QEMU (ONLY=word picks topics)
	BUILD=$(BUILD) tests/guest/boot $(BUILD)/guest $(GUEST_TESTS:.test.js=.sh)
	CCVIZ=$(abspath $(BUILD)/ccviz) GUEST_RESULTS=$(abspath $(BUILD)/guest) node --test --test-reporter=spec $(GUEST_TESTS)
