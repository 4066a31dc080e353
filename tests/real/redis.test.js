// Redis spends its time in commands, and its program is a link to another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { assertHealthy, assertPath, assertWhole, summaryOf } from "./summaries.js";

const summary = summaryOf("redis", "default");

test("Redis's Hot Path leads to its commands", () => assertPath(summary, "main", "aeMain", "readQueryFromClient"));
test("Redis's stacks are whole", () => assertWhole(summary));
test("Redis is healthy", () => assertHealthy("redis"));

test("Redis is called what it was run as, and its static functions are told apart", () => {
  const own = json("functions", summary.trace).functions.filter(
    ({ module_path: path }) => path === "/usr/bin/redis-check-rdb",
  );
  assert.deepEqual([...new Set(own.map(({ module }) => module))], ["redis-server"]);
  assert.ok(own.filter(({ name }) => name.startsWith("redis-server+0x")).length > 3);
  assert.ok(!own.some(({ name }) => name === "[redis-server]"));
});
