# The examples, and the tests that need a kernel: they run in one boot of a QEMU guest.

programs_in   = $(patsubst $(1)/%,$(BUILD)/$(2)/%,$(basename $(wildcard $(1)/*.c $(1)/*.cc)))
EXAMPLES     := $(call programs_in,examples,examples)
WORKLOADS    := $(call programs_in,tests/guest/workloads,workloads)
GUEST_TESTS  := $(wildcard tests/guest/*$(ONLY)*.test.js)

# The topics whose answers depend on the kernel's version, configuration or architecture.
KERNEL_TOPICS := doctor marks record-counts record-events record-quota record-waits
KERNEL_TESTS  := $(filter $(KERNEL_TOPICS:%=tests/guest/%.test.js),$(GUEST_TESTS))
KERNELS       ?= 5.10 6.1 6.12 rt newest arm64

# Built as a distribution would, whatever CFLAGS says. A workload adds to these: `$(BUILD)/workloads/NAME: OWN_FLAGS = …`.
PROGRAM_FLAGS = -O2 -g -Wall -Wextra $(if $(WERROR),-Werror) -D_GNU_SOURCE -I. -Iinclude -pthread \
                -ffile-prefix-map=$(CURDIR)=.
define build_program
@echo "compile $<"
@mkdir -p $(@D) $(BUILD)/obj/programs
@$(1) $(PROGRAM_FLAGS) -MMD -MP -MT $@ -MF $(BUILD)/obj/programs/$(@F).d -o $@ $< $(OWN_FLAGS)
endef

.PHONY: examples guest-programs test-guest test-kernels arm64-programs

examples: $(EXAMPLES) ## build the programs to try ccviz on, into build/examples

guest-programs: $(BUILD)/$(if $(RECORD_ONLY),record-only/)ccviz $(EXAMPLES) $(WORKLOADS)

$(BUILD)/examples/%: examples/%.c
	$(call build_program,$(CC))

$(BUILD)/workloads/%: tests/guest/workloads/%.c
	$(call build_program,$(CC))

$(BUILD)/workloads/%: tests/guest/workloads/%.cc
	$(call build_program,$(CXX))

# $(call in_guest,BOOT'S VARIABLES,RESULTS,TESTS)
define in_guest
BUILD=$(BUILD) $(1) tests/guest/boot $(2) $(3:.test.js=.sh)
CCVIZ=$(abspath $(BUILD)/ccviz) GUEST_RESULTS=$(abspath $(2)) node --test --test-reporter=spec $(3)
endef

test-guest: guest-programs ## record on a real kernel, in QEMU (ONLY=word picks topics)
	$(call in_guest,,$(BUILD)/guest,$(GUEST_TESTS))

test-kernels: ## the topics that depend on the kernel, on six of them (KERNELS="5.10 rt" picks; ALL=1 runs every topic)
	@$(MAKE) --no-print-directory -k -j1 $(KERNELS:%=test-kernel-%)

test-kernel-5.10: BOOT_VARIABLES = CGROUPS=1
test-kernel-arm64: BOOT_VARIABLES = BUILD=$(BUILD)/arm64
test-kernel-arm64: arm64-programs

test-kernel-%: guest-programs
	$(call in_guest,KERNEL=$* $(BOOT_VARIABLES),$(BUILD)/guest-$*,$(if $(ALL),$(GUEST_TESTS),$(KERNEL_TESTS)))

# A recorder only: the traces are read here.
arm64-programs:
	@scripts/packages arm64
	@root=$$(tests/guest/sysroot) && cross=aarch64-linux-gnu && \
	    PKG_CONFIG_SYSROOT_DIR=$$root PKG_CONFIG_LIBDIR=$$root/usr/lib/$$cross/pkgconfig \
	    $(MAKE_FAST) BUILD=$(BUILD)/arm64 RECORD_ONLY=1 CC="$$cross-gcc --sysroot=$$root" \
	    CXX="$$cross-g++ --sysroot=$$root" AR=$$cross-ar OBJCOPY=$$cross-objcopy \
	    LDFLAGS="-L$$root/usr/lib/$$cross -Wl,-rpath-link,$$root/lib/$$cross:$$root/usr/lib/$$cross" guest-programs
