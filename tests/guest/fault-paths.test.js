// Root's output in a folder that others can write to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHoppers } from "./faults.js";
import { resultsOf } from "./results.js";

const { path, ran, text } = resultsOf("fault-paths");

test("no planted link is followed", () => {
  assert.equal(text("secrets.after"), text("secrets.before"));
  ran("recover", 1);
  ran("sudo");
  ran("picture");
  ran("again");
  assert.match(text("kept"), /regular file 1001 600 /);
  assertHoppers(path("trace.dat"), "hop-1-2");
  assert.match(text("shared.after"), /cores\.svg regular file/);
});

test("a planted pipe neither gets the output nor holds it up", () => {
  assert.match(ran("pipe", 2).stderr, /pipe\.dat/);
  ran("export");
  assert.match(text("shared.after"), /pipe\.txt regular file 0 /);
});

test("the trace and its spool are private to their owner, whatever the umask", () => {
  assert.match(text("shared.during"), /trace\.dat\.spool-\w+ regular file 0 600 /);
  assert.match(text("shared.after"), /trace\.dat regular file 1001 600 /);
  assert.match(text("shared.after"), /dangling\.dat regular file 0 600 /);
});

test("a closed pipe for its messages costs neither the trace nor the clearing up", () => {
  assert.equal(text("unread.status"), "0\n");
  assertHoppers(path("dangling.dat"), "hop-1-2");
  assert.equal(text("instances"), "");
});
