// Marks on a real kernel, against the number that workloads/marker.c is told to make.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("marks");
const RING = 65536;
const nameOn = (core) => "abcdefghijklmnopqrstuvwxyz".repeat(2).slice(0, 13 * core - 1);

function marksOf(name, ...flags) {
  guest.ran(name);
  return json("marks", guest.path(`${name}.dat`), ...flags);
}

for (const [name, threads, spans] of [
  ["many", 3, 20000],
  ["contained", 2, 2000],
  ["brief", 1, 300],
  ["small-files", 1, 300],
  ["user", 2, 2000],
  ["first", 1, 50000],
]) {
  test(`every span arrives, on its own thread (${name})`, () => {
    for (let core = 1; core <= threads; core++) {
      const { marks } = marksOf(name, "--thread", `marker-${core}`);
      assert.deepEqual(
        marks.map((mark) => [mark.name, mark.count]),
        [[nameOn(core), spans]],
      );
    }
    assert.doesNotMatch(guest.ran(name).stderr, /marks .*(lost|missing)/);
  });
}

test("an ordinary user gets samples too", () => {
  assert.ok(json("functions", guest.path("user.dat")).functions.some(({ name }) => name === "half"));
});

test("120,000 marks map memory only until the recorder has found them", () => {
  const { events } = json("events", guest.path("many.dat"), "--name", "sys_enter_mmap", "--thread", "marker*");
  assert.ok(events.length > 16 && events.length < 400, `${events.length} calls of mmap`);
});

test("a program that was built with the first release's header still marks", () => {
  assert.deepEqual(Object.fromEntries(marksOf("released").marks.map(({ name, count }) => [name, count])), {
    "errands done": 3,
    "busy <part>": 1,
    naps: 1,
  });
});

test("marks that were overwritten are counted, and said with every result", () => {
  const { marks, warnings } = marksOf("stopped");
  assert.equal(marks.find(({ name }) => name === nameOn(1)).count, RING / 2);
  const lost = Number(/([\d,]+) marks were lost/.exec(warnings.join())[1].replaceAll(",", ""));
  // The moments that it made on the same core while it waited may have gone too.
  assert.ok(lost >= 100000 - RING && lost < 100000 - RING + 1000, `${lost} lost`);
});
