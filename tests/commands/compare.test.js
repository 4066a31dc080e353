// `ccviz compare` on traces whose figures can be worked out on paper.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ccviz, failure, fixture, json, output, scratch, tool } from "./run.js";

const IDLE = { name: "swapper", tid: 0 };

// Ftrace text of turns that are 10 ms apart. In each, a thread is woken, waits `waitMs` and then runs for 5 ms.
// The trace lasts exactly as long as its turns.
function trace(file, { turns = 100, waitMs = 1, hops = false, tid = 100, name = "worker" } = {}) {
  const line = (ms, core, text) => `task-0 [00${core}] d..2. ${(7 + ms / 1000).toFixed(6)}: ${text}\n`;
  const wake = (ms) => line(ms, 0, `sched_waking: comm=${name} pid=${tid} prio=120 target_cpu=000`);
  const change = (ms, core, from, to) =>
    line(
      ms,
      core,
      `sched_switch: prev_comm=${from.name} prev_pid=${from.tid} prev_prio=120 prev_state=${from.tid ? "S" : "R"} ==> next_comm=${to.name} next_pid=${to.tid} next_prio=120`,
    );
  let text = "# tracer: nop\n";
  for (let turn = 0; turn < turns; turn++) {
    const [start, core] = [turn * 10 + waitMs, hops ? turn % 2 : 0];
    text += wake(turn * 10) + change(start, core, IDLE, { name, tid }) + change(start + 5, core, { name, tid }, IDLE);
  }
  writeFileSync(join(scratch, file), text + wake(turns * 10));
  return file;
}

const hopping = trace("hopping.txt", { hops: true });
const queueing = trace("queueing.txt", { turns: 200, waitMs: 3, tid: 200 });
const repeats = (label, ...waits) => waits.map((waitMs, i) => trace(`${label}-${i}.txt`, { waitMs }));
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 0.01, `${actual} is not ${expected}`);

function expectFigure(result, key, before, after) {
  const row = result.figures.find(({ figure }) => figure === key);
  near(row.before, before);
  near(row.after, after);
}

test("runs of different lengths are compared by rates, and their threads by name", () => {
  const result = json("compare", hopping, queueing);
  expectFigure(result, "total_switches_per_s", 100, 100);
  expectFigure(result, "cross_core_switches_per_s", 99, 0);
  expectFigure(result, "waited_ms_per_s", 100, 300);
  expectFigure(result, "wait_p99_us", 1000, 3000);
  expectFigure(result, "run_ms_per_s", 500, 500);
  expectFigure(result, "cost_ms_per_run_s", (100 + 99 * 0.01) / 0.5, 300 / 0.5);
  assert.deepEqual([result.verdict, result.basis], ["worse", "scheduler_cost"]);
  assert.deepEqual(
    result.threads.map(({ name, before, after }) => [name, before.tid, after.tid]),
    [["worker", 100, 200]],
  );
  assert.match(result.explanation, /Cross-core switches fell from 99 to 0.*waiting for a core rose from 200 to 600/);
  assert.match(result.explanation, /noise is unknown/);
});

test("the user's costs and metric can turn the verdict", () => {
  const verdict = (...words) => json("compare", hopping, queueing, ...words).verdict;
  assert.equal(verdict("--cost", "unknown=5ms"), "better");
  assert.equal(verdict("--least-effect", "40%"), "unclear");
  assert.equal(verdict("--metric", "900,700"), "better");
  assert.equal(verdict("--metric", "900,700", "--higher-is-better"), "worse");
});

test("an effect just under the least is not rounded up to it", () => {
  const { explanation } = json("compare", hopping, queueing, "--metric", "10000,10497");
  assert.match(explanation, /\(\+4\.97%\), which is under the least effect of 5%/);
});

test("repeats give an interval, and a change inside it is no clear difference", () => {
  const before = ["--before", ...repeats("before", 1, 1.5, 2)];
  const within = json("compare", ...before, "--after", ...repeats("within", 2, 2.5, 3));
  assert.ok(Math.abs(within.figures[0].margin - 2.776 * 100 * Math.sqrt(2 / 3)) < 0.1);
  assert.equal(within.verdict, "unclear");
  assert.match(within.explanation, /^No clear difference: .*within the noise/);
  assert.equal(json("compare", ...before, "--after", ...repeats("beyond", 2.2, 2.7, 3.2)).verdict, "worse");
});

// Six runs in the guest, one after the other, of `ccviz record --no-samples -- server --requests 200 --workers 4`.
test("repeats of one configuration show no clear difference, however they are halved", () => {
  const traces = (numbers) => [...numbers].map((number) => fixture(`repeats/${number}.dat`));
  for (const before of ["123", "124", "125", "126", "134", "135", "136", "145", "146", "156"]) {
    const sides = [
      "--before",
      ...traces(before),
      "--after",
      ...traces([..."123456"].filter((number) => !before.includes(number))),
    ];
    for (const basis of [[], ["--by-scheduler"]])
      assert.match(json("compare", ...sides, ...basis).explanation, /^No clear difference: .*within the noise/);
  }
});

test("functions are listed by how far their share moved", () => {
  const [free, pinned] = ["server-free.dat", "server-pinned.dat"].map(fixture);
  const share = (path) => {
    const { total_samples, functions } = json("functions", path);
    return (100 * functions.find(({ name }) => name === "search_index").exclusive_samples) / total_samples;
  };
  const { functions } = json("compare", free, pinned);
  const moved = functions.find(({ name }) => name === "search_index");
  near(moved.before_percent, share(free));
  near(moved.after_percent, share(pinned));
  const sizes = functions.map(({ change_points }) => Math.abs(change_points));
  assert.deepEqual(
    sizes,
    sizes.toSorted((a, b) => b - a),
  );
});

test("a gate that is met ends with 3, after the result", () => {
  const met = ccviz("compare", queueing, hopping, "--format", "csv", "--fail-if", "cross_core_percent>+5");
  assert.equal(met.status, 3);
  assert.match(met.stdout, /^cross_core_percent,that cross cores,%,0,99,99,/m);
  assert.match(met.stderr, /cross_core_percent went from 0 to 99/);
  json("compare", hopping, queueing, "--fail-if", "cross_core_percent>+5", "--fail-if", "verdict=better");
  assert.match(failure(1, "compare", hopping, queueing, "--fail-if", "wall_s>+5%"), /not every trace gives wall_s/);
});

test("the picture has the verdict and both charts, and a name stays text", () => {
  const table = output("compare", hopping, trace("named.txt", { name: "<a>&" }));
  assert.match(table, /Unmatched threads.*\n.*\nworker +100 +before.*\n<a>& +100 +after/);
  const picture = readFileSync(join(scratch, "compare.svg"), "utf8");
  for (const text of [">No clear difference: ", ">Before<", ">After<", ">&lt;a&gt;&amp;<"])
    assert.ok(picture.includes(text), text);
  assert.equal(tool("xmllint", ["--noout", "compare.svg"]).status, 0);
});

test("wrong requests are explained", () => {
  assert.match(failure(2, "compare", hopping), /needs two traces/);
  assert.match(failure(2, "compare", "--before", hopping, `./${hopping}`, "--after", queueing), /given twice/);
  assert.match(failure(2, "compare", hopping, queueing, "--metric", "1,2,3"), /3 numbers for 2 traces/);
  assert.match(failure(2, "compare", hopping, queueing, "--fail-if", "speed>1"), /not one of the figures/);
  assert.match(failure(1, "compare", hopping, "absent.dat"), /absent\.dat/);
});
