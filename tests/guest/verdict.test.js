// Placements, top, compare and tune on a real kernel. verdict.sh runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const { path, text, ran } = resultsOf("verdict");
const printed = (name) => JSON.parse(ran(name).stdout);
const byName = (rows) => Object.fromEntries(rows.map((row) => [row.name, row]));
const lines = (name) => text(name).trim().split("\n");

test("four busy threads on one core are worse than free ones, though they never cross", () => {
  assert.equal(ran("free").stdout, "8 cores: 0 1 2 3 4 5 6 7\n");
  assert.equal(ran("queued").stdout, "1 cores: 1\n");
  const compare = (...words) => json("compare", path("free.dat"), path("queued.dat"), "--thread", "worker-*", ...words);
  const [byOutcome, byScheduler] = [compare(), compare("--by-scheduler")];
  assert.deepEqual([byOutcome.verdict, byOutcome.basis], ["worse", "wall_time"]);
  assert.deepEqual([byScheduler.verdict, byScheduler.basis], ["worse", "scheduler_cost"]);
  assert.deepEqual(
    byOutcome.threads.map(({ after }) => after.cross_core_switches_per_s),
    [0, 0, 0, 0],
  );

  // While one of the four runs, up to three wait; 1.5 on average if they ran one after the other.
  const { after } = byOutcome.figures.find(({ figure }) => figure === "wait_cost_ms_per_run_s");
  assert.ok(after > 1500, `${after} ms waited for each second run`);
});

test("a placement reaches threads that are named later and that pin themselves", () => {
  const cores = (name) => /Cpus_allowed_list:\s*(.*)/.exec(text(`task-${byName(printed("top").threads)[name].tid}`))[1];
  assert.deepEqual([cores("crunch"), cores("worker-4")], ["0-7", "0"]);
  assert.deepEqual(["worker-1", "worker-2", "worker-3"].map(cores).sort(), ["2", "3", "4"]);
});

test("top gives an ordinary user the kernel's own counts", () => {
  const workers = printed("top").threads.filter(({ name }) => name.startsWith("worker-"));
  assert.equal(workers.length, 4);
  for (const worker of workers) {
    const kernel = text(`task-${worker.tid}`);
    const number = (label) => Number(new RegExp(`^${label}\\s*:\\s*(\\d+)`, "m").exec(kernel)[1]);
    assert.deepEqual([worker.migrations, worker.total_switches], [number("se.nr_migrations"), number("nr_switches")]);
    assert.deepEqual([worker.run_ns, worker.waited_ns], /(\d+) (\d+) \d+\n$/.exec(kernel).slice(1).map(Number));
  }
});

test("tune frees threads from one core, and explains the gain by their waiting", () => {
  const result = printed("recorded");
  assert.deepEqual([result.basis, result.recorded, result.winner], ["wall_time", true, "all"]);
  assert.match(result.explanation, /waiting for a core fell/);
  assert.equal(result.command, "ccviz run --place all -- crunch 400 one-core");
});

test("without the right to record, tune still ranks, and stays within its cpuset", () => {
  const result = printed("confined");
  assert.deepEqual([result.winner, result.recorded], ["all", false]);
  assert.match(result.explanation, /The ranking is not explained: .*perf_event_paranoid is 3/);
  const { "as-is": asIs, all, cache } = byName(result.placements);
  assert.deepEqual([asIs.mean, all.mean, cache.mean], [1, 6, 3]);
  assert.equal(lines("confined.cores").length, result.placements.length);
  for (const line of lines("confined.cores")) assert.match(line, /cores:( [1-6])+$/);
  assert.match(ran("outside", 2).stderr, /core 0 is not among those that ccviz was given, 1-6/);
});

test("a load ends each trial of a server, and gives its metric", () => {
  const result = printed("loaded");
  assert.deepEqual(
    result.placements.map(({ name, runs, mean }) => [name, runs, mean]),
    [
      ["worker-*=2-4", 2, 3],
      ["as-is", 2, 1],
    ],
  );
  assert.deepEqual([result.winner, result.recorded], ["worker-*=2-4", true]);
  assert.deepEqual(lines("loaders"), Array(6).fill("user"));
  assert.equal(text("survivors"), "");
});
