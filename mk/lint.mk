# The formatter and the linters.

project_files = $(shell find * .ci \( -path build -o -name node_modules \) -prune -o -type f $(1) -print 2>/dev/null)
C_FILES       = $(call project_files,\( -name '*.[ch]' -o -name '*.cc' \))
SHELL_FILES   = $(shell grep -lE '^(\#!.*\b(ba)?sh$$|\# shellcheck shell=)' $(call project_files,-size -100k) /dev/null)

PRETTIER      = npx prettier --log-level warn '**/*.js'

# How far the static analyzer follows each function. Its own default, 225000, takes ten times as long.
TIDY_STEPS ?= 10000

.PHONY: format lint lint-format lint-tidy lint-shell lint-js

format: node_modules/.package-lock.json ## format all C and JavaScript in place
	@clang-format -i $(C_FILES)
	@$(PRETTIER) --write

lint: lint-format lint-tidy lint-shell lint-js ## run every linter

lint-format:
	@echo "lint    clang-format"
	@clang-format --dry-run --Werror $(C_FILES)

$(BUILD)/tidy/bench/peers/%.ok: LANGUAGE += $$(pkg-config --cflags libtracecmd libkshark)

lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c .clang-tidy
	@echo "tidy    $<"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STEPS)
	@touch $@

lint-shell:
	@echo "lint    shellcheck"
	@shellcheck -x $(SHELL_FILES)

lint-js: node_modules/.package-lock.json
	$(PRETTIER) --check
	npx eslint .
	npx tsc --project viewer

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
