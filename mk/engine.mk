# The report's engine: the analyzer, the views and the viewer's routes, compiled to WebAssembly and built into the
# program. It is the same for every machine, so REPORT_ENGINE=FILE takes one that was built from this source.

ENGINE_CC     ?= clang
REPORT_ENGINE ?= $(BUILD)/engine.wasm

# A file that includes one of these is of no use in a browser. The linker names what is then missing.
HOST_HEADERS := cairo|pango|sqlite3|zlib|zstd|signal|spawn|sys/(socket|wait|random|resource|file|statvfs)
HOST_FILES   := base/parallel.c base/output.c base/file.c views/sql.c views/sql/% analyzer/export/% analyzer/model/index/% render/canvas/encode.c \
                base/shared_memory.c viewer/server/source_guard.c

ENGINE_SOURCES := $(filter-out $(HOST_FILES),$(shell grep -LE '^.include <($(HOST_HEADERS))' \
                  $(call sources,base events analyzer views render viewer/server viewer/report/pack)))
ENGINE_OWN     := $(call sources,viewer/engine)
ENGINE_LANGUAGE = --target=wasm32-wasi -std=gnu17 -D_GNU_SOURCE -DCCVIZ_VERSION='"$(VERSION)"' -I. -Iinclude \
                  -Iviewer/engine/libc -include viewer/engine/libc/missing.h -isystem $(BUILD)/engine/include

engine_objects = $(patsubst %.c,$(BUILD)/engine/%.o,$(1))

LIBRARY_OBJECTS := $(filter-out $(call objects,$(ENGINE_OWN)),$(LIBRARY_OBJECTS)) $(BUILD)/obj/report_engine.o

# Of the system's headers, only cJSON's may be seen.
$(BUILD)/engine/include/cJSON.h:
	@mkdir -p $(@D)
	@echo 'int main(void) {}' | $(ENGINE_CC) --target=wasm32-wasi -x c - -o $(@D)/probe.wasm 2>/dev/null || \
	    { echo "The report's engine needs clang, lld, wasi-libc and clang's runtime for wasm32:" \
	           '`make packages` installs them, and docs/install.md lists them.' >&2; exit 1; }
	@cp "$$(echo '#include <cJSON.h>' | $(CC) $(PACKAGE_FLAGS) -M -x c - | grep -o '[^ ]*/cJSON\.h')" $@

$(BUILD)/engine/%.o: %.c | $(BUILD)/engine/include/cJSON.h
	@echo "compile $< for the report"
	@mkdir -p $(@D)
	@$(ENGINE_CC) $(ENGINE_LANGUAGE) -Os -Werror=implicit-function-declaration -MMD -MP -c -o $@ $<

# The linker keeps only what the routes reach.
$(BUILD)/engine.wasm: $(call engine_objects,$(ENGINE_OWN) $(ENGINE_SOURCES))
	@echo "link    $@"
	@$(ENGINE_CC) --target=wasm32-wasi -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=4194304 -o $@ $^

$(BUILD)/report_engine.c: $(REPORT_ENGINE)
	@mkdir -p $(@D)
	@{ echo '#include "viewer/server/page_files.h"'; echo 'const char report_engine[] = ""'; \
	   od -An -v -tx1 $< | sed 's/ /\\x/g; s/.*/"&"/'; \
	   echo '; const size_t report_engine_size = sizeof report_engine - 1;'; } >$@

$(BUILD)/obj/report_engine.o: $(BUILD)/report_engine.c $(BUILD)/flags
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/tidy/viewer/engine/%.ok: override CC = $(ENGINE_CC)
$(BUILD)/tidy/viewer/engine/%.ok: LANGUAGE = $(ENGINE_LANGUAGE)
$(patsubst %.c,$(BUILD)/tidy/%.ok,$(ENGINE_OWN)): | $(BUILD)/engine/include/cJSON.h

-include $(shell find $(BUILD)/engine -name '*.d' 2>/dev/null)
