// A disk that fills.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { tool } from "../commands/run.js";
import { assertHoppers } from "./faults.js";
import { resultsOf } from "./results.js";

const { exists, path, ran, text } = resultsOf("fault-disk");

for (const name of ["gradual", "sudden"]) {
  test(`${name}: recording stops, the target lives on, and the part written is a trace`, () => {
    assert.match(ran(name).stderr, /disk/);
    assert.equal(text(`${name}.survived`), text(`${name}.hopped`));
    assert.match(assertHoppers(path(`${name}/trace.dat`), "hop-1-2").warnings.join(), /disk/);
    const report = tool("trace-cmd", ["report", path(`${name}/trace.dat`)]);
    assert.deepEqual([report.status, report.stderr], [0, ""]);
    assert.deepEqual(readdirSync(path(name)), ["trace.dat", "trace.dat.old"]);
    assert.equal(text(`${name}/trace.dat.old`), "earlier\n");
  });
}

test("on a full disk nothing is started, half written or lost", () => {
  assert.match(ran("full", 125).stderr, /disk\/trace\.dat.*-o/);
  assert.equal(exists("full.started"), false);
  assert.match(ran("picture", 1).stderr, /disk\/cores\.svg: No space left/);
  assert.deepEqual(readdirSync(path("full")), ["cores.svg", "trace.dat"]);
  assert.equal(text("full/trace.dat") + text("full/cores.svg"), "earlier\nearlier\n");
});

test("nothing is left in tracefs", () => assert.equal(text("instances"), ""));
