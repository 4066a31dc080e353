# What is shipped: the program, the library and the manual; their installation, and the Debian package.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

SONAME         := libccviz.so.0
SHARED_LIBRARY := libccviz.so.$(VERSION)

# The record-only build has a folder of its own, but shares the objects.
RECORDER_LIBRARY := $(call sources,base events symbols formats collector analyzer/model) \
                    render/data/print_data.c render/data/deployment.c $(addprefix render/terminal/print_,insights.c table.c)
RECORDER_CLI     := $(wildcard $(patsubst %,cli/%.c,main arguments commands console help results running screen \
                                                    $(addprefix commands/,record* recover doctor top run place)))
ifdef RECORD_ONLY
PRODUCT     := $(BUILD)/record-only
PRODUCT_CLI := $(call objects,$(RECORDER_CLI))
else
PRODUCT     := $(BUILD)
PRODUCT_CLI := $(CLI_OBJECTS)
endif

.PHONY: install uninstall deb docs test-install

all: $(addprefix $(PRODUCT)/,ccviz ccviz.1 ccviz.bash) $(if $(RECORD_ONLY),,$(BUILD)/$(SHARED_LIBRARY))

$(BUILD)/record-only/libccviz-internal.a: $(call objects,$(RECORDER_LIBRARY))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/record-only/ccviz: $(call objects,$(RECORDER_CLI)) $(BUILD)/record-only/libccviz-internal.a
	@echo "link    $@"
	@$(LINK) -o $@ $^ $(LIBS)

# For tests/guest/record-only.sh.
$(BUILD)/workloads/ccviz-record-only: $(BUILD)/record-only/ccviz
	@install -D $< $@

guest-programs: $(BUILD)/workloads/ccviz-record-only

# Never unloaded, since it may have installed a handler for SIGBUS.
$(BUILD)/$(SHARED_LIBRARY): $(call objects,$(call sources,api)) $(BUILD)/libccviz-internal.a api/libccviz.map
	@echo "link    $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=api/libccviz.map,-z,nodelete -o $@ $(filter-out %.map,$^) $(LIBS)

# The program's commands under another main, which describes them.
$(PRODUCT)/manual: $(call objects,$(call sources,packaging)) $(filter-out %/main.o,$(PRODUCT_CLI)) $(PRODUCT)/libccviz-internal.a
	@echo "link    $@"
	@$(LINK) -o $@ $^ $(LIBS)

$(PRODUCT)/ccviz.1: $(PRODUCT)/manual
	@$< man >$@

$(PRODUCT)/ccviz.bash: $(PRODUCT)/manual packaging/completion.bash
	@$< completion | cat packaging/completion.bash - >$@

docs: $(BUILD)/manual ## write docs/commands.md from the commands' own tables
	@$< markdown >docs/commands.md

TO     = '$(DESTDIR)$(PREFIX)'
TO_LIB = '$(DESTDIR)$(LIBDIR)'
TO_DOC = $(TO)/share/doc/ccviz
UPDATE_LOADER = $(if $(DESTDIR),,@[ "$$(id -u)" != 0 ] || PATH=$$PATH:/sbin ldconfig)

install: all ## install under PREFIX (/usr/local), within DESTDIR
	install -D -m 755 $(PRODUCT)/ccviz $(TO)/bin/ccviz
	install -D -m 644 $(PRODUCT)/ccviz.1 $(TO)/share/man/man1/ccviz.1
	install -D -m 644 $(PRODUCT)/ccviz.bash $(TO)/share/bash-completion/completions/ccviz
	install -D -m 644 -t $(TO)/include/ccviz include/ccviz/$(if $(RECORD_ONLY),marks,*).h
	install -D -m 644 -t $(TO_DOC) LICENSE docs/*.md
	$(if $(wildcard docs/images),install -D -m 644 -t $(TO_DOC)/images docs/images/*)
ifndef RECORD_ONLY
	install -D -m 644 -t $(TO_DOC)/examples examples/library/legend.c
	install -D -m 644 -t $(TO_LIB) $(BUILD)/$(SHARED_LIBRARY)
	ln -sf $(SHARED_LIBRARY) $(TO_LIB)/$(SONAME)
	ln -sf $(SONAME) $(TO_LIB)/libccviz.so
	install -D -m 644 packaging/ccviz.pc.in $(TO_LIB)/pkgconfig/ccviz.pc
	sed -i 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' $(TO_LIB)/pkgconfig/ccviz.pc
	$(UPDATE_LOADER)
endif

uninstall: ## remove what `make install` put under PREFIX
	rm -f $(addprefix $(TO)/,bin/ccviz share/man/man1/ccviz.1 share/bash-completion/completions/ccviz)
	rm -f $(addprefix $(TO_LIB)/,$(SHARED_LIBRARY) $(SONAME) libccviz.so pkgconfig/ccviz.pc)
	rm -rf $(TO)/include/ccviz $(TO_DOC)
	$(UPDATE_LOADER)

deb: all ## make a Debian package in build/
	@command -v dpkg-shlibdeps >/dev/null || { echo 'make deb needs the package dpkg-dev' >&2; exit 1; }
	@rm -rf $(PRODUCT)/deb
	@$(MAKE) --no-print-directory -s install DESTDIR=$(PRODUCT)/deb PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	@packaging/deb $(PRODUCT)/deb ccviz$(if $(RECORD_ONLY),-record) $(VERSION) $(BUILD)

test-install: all ## install into a scratch folder, make the packages, and use them
	@$(MAKE) --no-print-directory RECORD_ONLY=1 all
	CCVIZ=$(abspath $(BUILD)/ccviz) node --test --test-reporter=spec tests/install/*$(ONLY)*.test.js
