// A kernel buffer that overruns.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, output, scratch } from "../commands/run.js";
import { legend } from "./faults.js";
import { resultsOf } from "./results.js";

const { path, ran, text } = resultsOf("fault-overrun");
const trace = path("trace.dat");
const losses = [...text("counted").matchAll(/^(?:overrun|commit overrun|dropped events): (\d+)$/gm)];
const lost = losses.reduce((sum, [, count]) => sum + Number(count), 0);

test("the count of lost events is the kernel's own, and the message names the option to raise", () => {
  const { stderr } = ran("record");
  assert.ok(lost > 1000, `only ${lost} events were lost`);
  assert.ok(stderr.includes(lost.toLocaleString("en-US")), `${lost} were lost, but it says:\n${stderr}`);
  assert.match(stderr, /--buffer-size/);
  assert.equal(json("info", trace).lost_events, lost);
});

test("the legend says that it is incomplete, and the picture shows the gaps", () => {
  const view = legend(trace);
  assert.equal(view.complete, false);
  assert.match(view.warnings.join(), /lower bounds.*--buffer-size/);
  assert.ok(json("info", trace).gap_count >= 2);
  output("cores", trace, "-o", "gaps.svg");
  assert.match(readFileSync(join(scratch, "gaps.svg"), "utf8"), /events lost/);
});
