# The viewer's page, built into the program, and its tests in a browser.

PAGE_FILES      := $(sort $(wildcard viewer/page/*.* viewer/page/*/*.*))
LIBRARY_OBJECTS += $(BUILD)/obj/page_files.o

.PHONY: test-browser test-firefox pictures

# The folders too, so that removing a file rebuilds it.
$(BUILD)/page_files.c: viewer/embed.sh $(PAGE_FILES) $(sort $(dir $(PAGE_FILES)))
	@mkdir -p $(@D)
	@sh viewer/embed.sh viewer/page $(PAGE_FILES) >$@

$(BUILD)/obj/page_files.o: $(BUILD)/page_files.c $(BUILD)/flags
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

BROWSER_TEST = CCVIZ=$(abspath $(BUILD)/ccviz) node --test --test-concurrency=2 --test-reporter=spec
BROWSER_TESTS := $(wildcard tests/browser/*$(ONLY)*.test.js)
# Firefox is the slower, so `make check` gives it only the files that depend most on fonts and on the report's engine.
IN_FIREFOX := $(filter %/faults.test.js %/views.test.js,$(BROWSER_TESTS))

test-browser: $(BUILD)/ccviz node_modules/.package-lock.json ## drive the viewer in Chromium, and partly in Firefox (ONLY=word picks files)
	$(BROWSER_TEST) $(BROWSER_TESTS)
	$(if $(IN_FIREFOX),TEST_BROWSER=firefox $(BROWSER_TEST) $(IN_FIREFOX))

test-firefox: $(BUILD)/ccviz node_modules/.package-lock.json ## run every browser test in Firefox (ONLY=word picks files)
	TEST_BROWSER=firefox $(BROWSER_TEST) $(BROWSER_TESTS)

pictures: $(BUILD)/ccviz node_modules/.package-lock.json ## draw the README's pictures anew
	$(BUILD)/ccviz cores tests/fixtures/server-free.dat --zoom 2.0-3.5s --top 8 -o docs/images/cores.png
	CCVIZ=$(abspath $(BUILD)/ccviz) node tests/browser/picture.js
