// A recorder that is killed with SIGKILL.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { tool } from "../commands/run.js";
import { assertHoppers, lines } from "./faults.js";
import { resultsOf } from "./results.js";

const { path, ran, text } = resultsOf("fault-killed");

test("the target lives on, and the earlier trace is untouched", () => {
  ran("first", 128 + 9);
  assert.equal(text("first.survived"), text("first.hopped"));
  assert.equal(text("first.before-recovery"), "earlier\n");
});

test("recover makes a trace of what was recorded, which says that it is cut short", () => {
  ran("recover");
  assert.match(assertHoppers(path("first.dat"), "hop-1-2").warnings.join(), /recover/);
  assert.equal(text("first.dat.old"), "earlier\n");
  assert.match(tool("trace-cmd", ["report", path("first.dat")]).stdout, /sched_switch: +hop-1-2/);
});

test("a second recover finds nothing to do", () => {
  assert.match(ran("recover-again", 1).stderr, /first\.dat/);
});

test("doctor removes the stale instance and probe, and not another tool's", () => {
  const { removed_instances, removed_probes } = JSON.parse(ran("doctor").stdout);
  assert.equal(lines(text("first.left")).length, 2);
  assert.deepEqual([removed_instances, removed_probes], [1, 1]);
  assert.equal(text("doctor.left"), "another-tool\n");
});

test("so does the next record, which leaves the dead one's recording to be recovered", () => {
  assert.equal(lines(text("second.left")).length, 2);
  assert.match(ran("next").stderr, /ccviz recover/);
  assert.equal(text("next.left"), "");
  assert.match(ran("recover-later").stderr, /second\.dat is newer, and stays/);
  assertHoppers(path("second.dat.recovered-1"), "hop-1-2");
  assert.deepEqual(
    readdirSync(path(".")).filter((name) => name.includes("spool")),
    [],
  );
});
