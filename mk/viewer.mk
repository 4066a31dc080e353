# The viewer's page, built into the program, and its tests in a browser.

PAGE_FILES      := $(sort $(wildcard viewer/page/*.* viewer/page/*/*.*))
LIBRARY_OBJECTS += $(BUILD)/obj/page_files.o

.PHONY: test-browser pictures

# The folders too, so that removing a file rebuilds it.
$(BUILD)/page_files.c: viewer/embed.sh $(PAGE_FILES) $(sort $(dir $(PAGE_FILES)))
	@mkdir -p $(@D)
	@sh viewer/embed.sh viewer/page $(PAGE_FILES) >$@

$(BUILD)/obj/page_files.o: $(BUILD)/page_files.c $(BUILD)/flags
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

BROWSER_TEST = CCVIZ=$(abspath $(BUILD)/ccviz) node --test --test-concurrency=2 --test-reporter=spec
IN_FIREFOX  := $(filter %/faults.test.js %/views.test.js,$(wildcard tests/browser/*$(ONLY)*.test.js))

test-browser: $(BUILD)/ccviz node_modules/.package-lock.json ## drive the viewer in Chromium and Firefox (ONLY=word picks files)
	$(BROWSER_TEST) tests/browser/*$(ONLY)*.test.js
	$(if $(IN_FIREFOX),TEST_BROWSER=firefox $(BROWSER_TEST) $(IN_FIREFOX))

pictures: $(BUILD)/ccviz node_modules/.package-lock.json ## draw the README's pictures anew
	$(BUILD)/ccviz cores tests/fixtures/server-free.dat --zoom 2.0-3.5s --top 8 -o docs/images/cores.png
	CCVIZ=$(abspath $(BUILD)/ccviz) node tests/browser/picture.js
