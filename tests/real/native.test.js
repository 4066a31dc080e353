// Each compiled program's Summary names the function that its source makes hot.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertWhole, summaryOf } from "./summaries.js";

const hottest = { "c++": /^main::{lambda at 31:\d+}$/, rust: /^hot::checksum$/, go: /^main\.checksum$/ };
for (const [language, name] of Object.entries(hottest)) {
  test(`the hottest function in ${language}, with whole stacks`, () => {
    const summary = summaryOf("native", language);
    assert.match(summary.hottest_function, name);
    assert.ok(summary.path.includes(summary.hottest_function));
    assertWhole(summary);
  });
}

test("C++ overloads are functions of their own", () => {
  const names = summaryOf("native", "c++").functions.map(({ name }) => name);
  assert.ok(names.includes("digest::fold(double)") && names.includes("digest::fold(unsigned long)"));
});
