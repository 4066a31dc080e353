# Builds ccviz into build/. `make help` lists the targets; mk/ holds those beyond the build itself.

VERSION := 0.1.0
BUILD   ?= build
CFLAGS  ?= -O2 -g

LIBRARY_FOLDERS := base events symbols formats collector analyzer tuner views render viewer api
PACKAGES := libtraceevent libtracefs libzstd zlib liblzma libdw libelf hwloc libcjson glib-2.0 \
            $(if $(RECORD_ONLY),,pangocairo libmicrohttpd sqlite3 libseccomp)

sources = $(sort $(shell find $(wildcard $(1)) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
once    = $(eval $(1) := $$(shell $(2)))$($(1))

# Asked for on first use, so that `make help` and `make packages` work before the libraries are there.
PACKAGE_FLAGS = $(call once,PACKAGE_FLAGS,pkg-config --cflags $(PACKAGES) | sed 's/\(^\| \)-I/ -isystem /g')
PACKAGE_LIBS  = $(call once,PACKAGE_LIBS,pkg-config --libs $(PACKAGES))

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
            -Wno-missing-field-initializers $(if $(WERROR),-Werror)
LANGUAGE  = -std=gnu17 -D_GNU_SOURCE -DCCVIZ_VERSION='"$(VERSION)"' -I. -Iinclude $(PACKAGE_FLAGS)
COMPILE   = $(CC) $(LANGUAGE) $(WARNINGS) -pthread -fPIC -fno-semantic-interposition \
            -ffile-prefix-map=$(CURDIR)=. $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK      = $(CC) $(CFLAGS) -pthread -Wl,--as-needed,-z,relro,-z,now $(LDFLAGS)
LIBS      = $(PACKAGE_LIBS) -liberty -lm

LIBRARY_OBJECTS := $(call objects,$(call sources,$(LIBRARY_FOLDERS)))
CLI_OBJECTS     := $(call objects,$(call sources,cli))

.PHONY: all clean help libraries-found
.DELETE_ON_ERROR:
.SECONDARY:

all: ## build the program, build/ccviz, and the library (RECORD_ONLY=1: just a recorder)

include $(sort $(wildcard mk/*.mk))

$(BUILD)/ccviz: $(CLI_OBJECTS) $(BUILD)/libccviz-internal.a
	@echo "link    $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/libccviz-internal.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

libraries-found:
	@pkg-config --print-errors --short-errors --exists $(PACKAGES) || \
	    { echo 'A library is missing: `make packages` installs them, and docs/install.md lists them.' >&2; exit 1; }

FLAGS_IN_USE := $(strip $(CC) $(VERSION) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))

# Written only when these differ from the last build's, so that new flags rebuild everything.
ifneq ($(FLAGS_IN_USE),$(strip $(file <$(BUILD)/flags)))
$(BUILD)/flags: libraries-found
endif
$(BUILD)/flags: | libraries-found $(BUILD)/
	@$(file >$@,$(FLAGS_IN_USE))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/:
	@mkdir -p $@

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list these targets
	@grep -hE '^[a-z-]+:.*## ' Makefile mk/*.mk | sed 's/:.*## /\t/' | expand -t 18

-include $(shell find $(BUILD)/obj $(BUILD)/tidy -name '*.d' 2>/dev/null)
