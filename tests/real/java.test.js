// Java's methods are named from its perf map.
import assert from "node:assert/strict";
import { test } from "node:test";
import { summaryOf } from "./summaries.js";

test("the hottest method in Java", () => {
  const summary = summaryOf("java", "java");
  assert.equal(summary.hottest_function, "Hot.checksum(long)");
  assert.equal(summary.functions.filter(({ name }) => name.includes("Hot.checksum")).length, 1);
});
