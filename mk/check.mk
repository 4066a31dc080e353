# The README's two commands, which start from a machine with nothing installed.

JOBS      ?= $(shell nproc)
MAKE_FAST  = $(MAKE) --no-print-directory -j$(JOBS)

# These mostly start processes or run WebAssembly. `make test-sanitized` alone takes them too.
SLOW_WHEN_SANITIZED := help report

.PHONY: packages demo check check-in-real-time check-meanwhile

packages: ## install the packages that the build lacks
	@scripts/packages $(if $(RECORD_ONLY),record,build)

demo: packages ## build, record an example and draw it (RECORD=no draws a bundled trace)
	@echo "Building ccviz; the first time, that takes about a minute."
	@$(MAKE_FAST) -s all examples >/dev/null
	@scripts/demo $(BUILD) $(RECORD)

check: ## install what is missing, build with warnings as errors, and run every linter and test
	@scripts/packages build check
	@$(MAKE_FAST) WERROR=1 all guest-programs $(BUILD)/unit-tests
	@$(MAKE) --no-print-directory -j2 --output-sync=recurse WERROR=1 check-in-real-time check-meanwhile
	@$(MAKE_FAST) --output-sync=target WERROR=1 test-unit test-commands test-install test-races
	@$(MAKE_FAST) WERROR=1 EXCEPT="$(SLOW_WHEN_SANITIZED)" test-sanitized test-fuzz

# Guests and browsers need the machine when they ask for it, and leave it idle in between.
check-in-real-time: node_modules/.package-lock.json
	@$(MAKE) --no-print-directory test-guest
	@$(MAKE) --no-print-directory test-browser

check-meanwhile: node_modules/.package-lock.json
	@nice -n 19 $(MAKE_FAST) lint
	@nice -n 19 $(MAKE_FAST) sanitized-library
