// Recordings that overlap with each other and with trace-cmd's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHoppers } from "./faults.js";
import { resultsOf } from "./results.js";

const { path, ran, text } = resultsOf("fault-neighbours");

test("each recording is whole, and lists its own target", () => {
  ran("first");
  ran("second");
  assert.equal(assertHoppers(path("first.dat"), "hop-1-2").complete, true);
  assert.equal(assertHoppers(path("second.dat"), "hop-3-4", "hop-5-6", "hop-0-7").complete, true);
  assert.equal(text("instances"), "");
});

test("trace-cmd sees all that happened while it ran", () => {
  ran("trace-cmd");
  assertHoppers(path("trace-cmd.dat"), "hop-1-2", "hop-3-4", "hop-5-6");
});

test("doctor and recover leave a live recording alone", () => {
  assert.equal(JSON.parse(ran("doctor").stdout).removed_instances, 0);
  ran("recover", 1);
});
