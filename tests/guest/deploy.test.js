// Prices, live experiments and deployment on a real kernel. deploy.sh runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const { path, text, ran } = resultsOf("deploy");

test("saved prices travel in the trace, and compare says which were measured", () => {
  ran("priced");
  const compared = json("compare", path("priced.dat"), fixture("server-free.dat"), "--cost", "smt=2us");
  assert.deepEqual(compared.cost_source, {
    smt: "given",
    cache: "measured",
    socket: "assumed",
    remote: "assumed",
    unknown: "assumed",
  });
  assert.deepEqual(
    [compared.least_cost_ns.cache, compared.cost_ns.cache, compared.most_cost_ns.cache],
    [700, 9000, 80000],
  );
  assert.match(compared.explanation, /cache 9\.00 µs \(measured; 700 ns to 80\.0 µs by working set\)/);
});

test("a killed record --place has its guard give each thread its own mask back", () => {
  assert.match(ran("killed", 137).stderr, /its guard gave 2 threads their own cores back/);
});

test("tune -p scores by marks, asks for advice, and leaves the masks as they were", () => {
  const live = JSON.parse(ran("live").stdout);
  assert.equal(live.basis, "metric");
  assert.ok(live.placements.find(({ name }) => name === "as-is").mean > 0);
  assert.ok(
    live.placements.some(({ name }) => name === "advised") ||
      /advised(, since the advice| is the same)/.test(live.explanation),
  );
  assert.equal(text("after-live"), "2-5 0-7 ");
});

test("the cpuset script confines the process", () => {
  ran("deployed");
  assert.equal(text("after-cpuset"), "4-5 4-5 ");
});

test("tune --unit places all the unit's processes, which then follow their cpuset again", () => {
  const { winner, command, placements } = JSON.parse(ran("unit").stdout);
  assert.deepEqual([winner, command], ["2", "ccviz place --unit pair 2"]);
  assert.deepEqual(
    placements.map(({ mean }) => mean),
    [3, 1],
  );
  assert.equal(text("after-unit"), "0-5\n0-5\n");
});
