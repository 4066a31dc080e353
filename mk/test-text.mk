# The program that writes the traces for tests/commands/text.test.js.

$(BUILD)/named-trace: $(call objects,tests/commands/traces/named.c) $(BUILD)/libccviz-internal.a
	@$(LINK) -o $@ $^ $(LIBS)

test-commands: $(BUILD)/named-trace
