# Other people's servers and runtimes, recorded in the QEMU guest. `scripts/packages real` installs them.

REAL          := $(BUILD)/real
REAL_SCRIPTS  := $(filter-out %/load.sh,$(wildcard tests/real/*$(ONLY)*.sh))
REAL_PROGRAMS := $(addprefix $(REAL)/programs/,hot-c++ hot-rust hot-go Hot.class hot.js hot.py)

.PHONY: test-real

$(REAL)/programs/hot-c++: tests/real/programs/hot.cc
	$(call build_program,$(CXX))

$(REAL)/programs/hot-rust: tests/real/programs/hot.rs | $(REAL)/programs/
	MAKEFLAGS= rustc -O -g -o $@ $<

$(REAL)/programs/hot-go: tests/real/programs/hot.go | $(REAL)/programs/
	go build -ldflags '-s -w' -o $@ $<

$(REAL)/programs/Hot.class: tests/real/programs/Hot.java | $(REAL)/programs/
	javac -d $(@D) $<

$(REAL)/programs/hot.%: tests/real/programs/hot.% | $(REAL)/programs/
	cp $< $@

$(REAL)/programs/:
	@mkdir -p $@

test-real: guest-programs $(REAL_PROGRAMS) ## record real servers and runtimes, in QEMU (ONLY=word picks some)
	PROGRAMS=$(REAL)/programs tests/real/pack $(REAL)/files $(REAL_SCRIPTS)
	BUILD=$(BUILD) tests/guest/boot $(REAL) $(REAL_SCRIPTS)
	CCVIZ=$(abspath $(BUILD)/ccviz) GUEST_RESULTS=$(abspath $(REAL)) \
	    node --test --test-reporter=spec $(REAL_SCRIPTS:.sh=.test.js)
