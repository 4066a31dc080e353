// Attaching where it is hard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHoppers, legend, named } from "./faults.js";
import { resultsOf } from "./results.js";

const { exists, path, ran, text } = resultsOf("fault-attach");

for (const name of ["outside", "inside"]) {
  test(`from ${name} its pid namespace, just the target's threads are followed`, () => {
    ran(name);
    const view = assertHoppers(path(`${name}.dat`), "hop-1-2");
    assert.deepEqual(view.threads.map((thread) => thread.name).sort(), ["contained", "hop-1-2"]);
  });
}

test("with another namespace's /proc, it refuses", () => {
  assert.match(ran("half-inside", 1).stderr, /namespace/);
  assert.equal(exists("half-inside.dat"), false);
});

test("root follows more threads than it may open files", () => {
  ran("root");
  assert.equal(named(legend(path("root.dat")), "crowd").length, 100);
});

test("a user is told how many threads were left out, and the remedy", () => {
  assert.match(ran("user").stderr, /ulimit/);
  const view = legend(path("user.dat"));
  const [, leftOut] = view.warnings.join().match(/(\d+) threads/);
  assert.equal(view.threads.length + Number(leftOut), 101);
});

test("with too few files to record at all, the error names the limit", () => {
  assert.match(ran("starved", 1).stderr, /ulimit/);
  assert.equal(exists("starved.dat"), false);
});

test("nothing is left in tracefs", () => assert.equal(text("instances"), ""));
