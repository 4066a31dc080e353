// PostgreSQL's backends plan and run one small query again and again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHealthy, assertPath, assertWhole, summaryOf } from "./summaries.js";

const summary = summaryOf("postgresql", "default");

test("PostgreSQL's Hot Path merges its backends", () => {
  assert.match(summary.path[0], /^postgres \(\d+ processes\)$/);
  assertPath(summary, "PostmasterMain", "PostgresMain");
});
test("PostgreSQL's stacks are whole", () => assertWhole(summary));
test("PostgreSQL is healthy", () => assertHealthy("postgresql"));
