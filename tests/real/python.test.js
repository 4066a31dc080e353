// Python's functions are named by its perf trampolines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPath, assertWhole, summaryOf } from "./summaries.js";

test("the hottest function in Python, with whole stacks", () => {
  const summary = summaryOf("python", "trampolines");
  assert.equal(summary.hottest_function, "checksum");
  assertPath(summary, "<module>", "main", "checksum");
  assertWhole(summary);
});

test("without trampolines, Python's flag is named", () => assert.match(summaryOf("python", "plain").said, /-X perf/));
