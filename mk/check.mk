# The README's two commands, which start from a machine with nothing installed.

JOBS      ?= $(shell nproc)
MAKE_FAST  = $(MAKE) --no-print-directory -j$(JOBS)

.PHONY: packages demo check

packages: ## install the packages that the build lacks
	@scripts/packages $(if $(RECORD_ONLY),record,build)

demo: packages ## build, record an example and draw it (RECORD=no draws a bundled trace)
	@echo "Building ccviz; the first time, that takes about a minute."
	@$(MAKE_FAST) -s all examples >/dev/null
	@scripts/demo $(BUILD) $(RECORD)

check: ## install what is missing, build with warnings as errors, and run every linter and test
	@scripts/packages build check
	@$(MAKE_FAST) WERROR=1 all guest-programs $(BUILD)/unit-tests
	@$(MAKE_FAST) --output-sync=target WERROR=1 lint
	@$(MAKE_FAST) --output-sync=target WERROR=1 test-unit test-commands test-install
	@$(MAKE_FAST) WERROR=1 test-sanitized test-fuzz
	@$(MAKE_FAST) WERROR=1 test-races
	@$(MAKE_FAST) WERROR=1 test-browser
	@$(MAKE_FAST) WERROR=1 test-guest
