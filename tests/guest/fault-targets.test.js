// Targets that are hard to follow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { assertHoppers, legend, named } from "./faults.js";
import { resultsOf } from "./results.js";

const { exists, path, ran, text } = resultsOf("fault-targets");

test("10,000 short processes are 10,000 threads, although tids wrap, and a stranger's are not among them", () => {
  ran("forks");
  const view = legend(path("forks.dat"));
  assert.equal(view.complete, true);
  assert.equal(named(view, "forker").length, 10_001);
  assert.equal(view.threads.length, 10_001);
  assert.ok(view.threads.every((thread) => thread.tid < 1000 && thread.pid === thread.tid));
  assert.equal(named(legend(path("forks.dat"), "--all"), "stranger").length, 701);
});

test("a daemon is followed to its end", () => {
  ran("daemon");
  const view = assertHoppers(path("daemon.dat"), "hop-1-2");
  assert.deepEqual(view.threads.map((thread) => thread.name).sort(), ["first", "hop-1-2", "mishaps", "second"]);
  assert.equal(named(view, "second")[0].pid, Number(text("daemon.ended")));
});

test("a crash leaves a whole trace, and its status", () => {
  ran("crash", 128 + 11);
  assert.equal(assertHoppers(path("crash.dat"), "hop-1-2").complete, true);
  assert.equal(json("info", path("crash.dat")).exit_status, 128 + 11);
});

for (const name of ["gone", "zombie"]) {
  test(`a process that has exited is refused by its pid: ${name}`, () => {
    assert.ok(ran(name, 1).stderr.includes(text(`${name}.pid`).trim()));
    assert.equal(exists(`${name}.dat`), false);
  });
}

test("nothing is left in tracefs", () => assert.equal(text("instances"), ""));
