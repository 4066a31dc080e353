// What the record-only build records, the full one shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const { path, ran } = resultsOf("record-only");

test("a trace from the record-only build has the threads' switches and named functions", () => {
  ran("record");
  const workers = json("cores", path("trace.dat"), "--thread", "worker-*").threads;
  assert.equal(workers.filter((worker) => worker.total_switches > 0).length, 4);
  assert.ok(json("functions", path("trace.dat")).functions.some(({ name }) => name === "serve_shard"));
});
