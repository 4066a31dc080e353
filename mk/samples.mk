# The workloads whose stacks the tests check, built in each of the ways that a user's programs are.

OBJCOPY ?= objcopy
SHARES  := $(BUILD)/workloads/shares

$(SHARES) $(BUILD)/workloads/places: OWN_FLAGS = -fomit-frame-pointer
$(BUILD)/workloads/plugin: OWN_FLAGS = -shared -fPIC
$(SHARES)-fp: OWN_FLAGS = -fno-omit-frame-pointer

$(SHARES)-fp: tests/guest/workloads/shares.c
	$(call build_program,$(CC))

$(SHARES)-stripped: $(SHARES)
	@$(OBJCOPY) --strip-all $< $@

$(SHARES).debug: $(SHARES)
	@$(OBJCOPY) --only-keep-debug $< $@
	@chmod +x $@ # so that the guest gets it

$(SHARES)-linked: $(SHARES)-stripped $(SHARES).debug
	@$(OBJCOPY) --add-gnu-debuglink=$(SHARES).debug $< $@

guest-programs: $(SHARES)-fp $(SHARES)-linked

# With the header of release 0.1.0, as programs in use were built.
$(BUILD)/workloads/errands-v1: tests/guest/workloads/errands.c
	$(call build_program,$(CC) -Itests/fixtures/marks-v1)

guest-programs: $(BUILD)/workloads/errands-v1
