// Cores that are offline, or change during a recording.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, tool } from "../commands/run.js";
import { assertHoppers } from "./faults.js";
import { resultsOf } from "./results.js";

const { path, ran } = resultsOf("fault-cores");
const trace = path("trace.dat");

test("no hop is missed on a core that goes, comes, or goes and comes back", () => {
  ran("record");
  assertHoppers(trace, "hop-4-5", "hop-3-7", "hop-1-2", "hop-7-4");
});

test("every core that was online has a row under its own number, and no other has", () => {
  assert.equal(json("info", trace).core_list, "0-5,7");
  const report = tool("trace-cmd", ["report", trace]);
  assert.equal(report.stderr, "");
  assert.match(report.stdout, /\[007\].*sched_switch: +hop-7-4/);
  assert.doesNotMatch(report.stdout, /\[006\]/);
});
