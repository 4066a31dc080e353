// Traces in version 1 of ccviz's format must open whole, for ever. tests/fixtures/format-v1.sh recorded these;
// the expected values follow from its workloads, the kernel's counters and trace-cmd.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fixture, json, output, scratch, tool } from "./run.js";

const byRoot = fixture("format-v1.dat");
const byUser = fixture("format-v1-user.dat");
const pick = (object, ...keys) => keys.map((key) => object[key]);
const printed = (trace) => tool("trace-cmd", ["report", "-R", trace]).stdout;

test("it says what was recorded, and on what", () => {
  const info = json("info", byRoot);
  assert.deepEqual(pick(info, "complete", "warnings", "exit_status", "pause_count"), [true, [], 7, 1]);
  assert.deepEqual(pick(info, "kernel", "core_list"), ["6.1.0-59-amd64", "0-7"]);
  assert.match(info.topology, /^2 sockets, 2 NUMA nodes, 2 last-level caches, 4 physical cores$/);
  assert.match(info.command_line, /^sh -c .*taskset -c 3 errands/s);
  assert.equal(info.switch_count, printed(byRoot).match(/ sched_switch: /g).length);
});

test("the legend lists the program's threads, with trace-cmd's counts", () => {
  const { threads } = json("cores", byRoot);
  const report = printed(byRoot);
  assert.deepEqual(threads.map((row) => row.name).sort(), [
    "errands",
    "errands",
    "errands",
    "hop-1-5",
    "mishaps",
    "sh",
  ]);
  for (const { tid, total_switches } of threads)
    assert.equal(total_switches, report.split(` prev_pid=${tid} `).length - 1);
  assert.equal(json("threads", byRoot, "--thread", "errands").threads[0].affinity, "3");
});

for (const trace of [byRoot, byUser]) {
  test(`${trace === byRoot ? "root's" : "a user's"} trace has the 20 hops between sockets`, () => {
    const [hopper] = json("cores", trace, "--thread", "hop-1-5").threads;
    assert.deepEqual([hopper.cross_core_switches, hopper.distance.remote], [20, 20]);
  });
}

test("samples have their functions, modules and lines, and calls their counts", () => {
  const { total_samples, functions } = json("functions", byRoot);
  const row = (name) => functions.find((candidate) => candidate.name === name);
  assert.equal(total_samples, 53); // as the recorder counted them
  assert.deepEqual(pick(row("errand_once"), "module", "source_file", "function_line"), [
    "errands",
    "tests/guest/workloads/errands.c",
    14,
  ]);
  assert.deepEqual([row("errand_often").call_count, row("errand_never").call_count], [300, 0]);
});

test("four naps of 50 ms have their stack", () => {
  const folded = output("export", byRoot, "--to", "folded", "--off-cpu", "-o", "-");
  const [, microseconds] = folded.match(/;main;nap;usleep;.*;__schedule (\d+)$/m);
  assert.equal(Math.round(microseconds / 50_000), 4);
});

test("marks have their names, and spans their ends", () => {
  output("export", byRoot, "--to", "csv", "--summary", "Marks", "-o", "v1");
  const rows = readFileSync(join(scratch, "v1_MarksSummary.csv"), "utf8").trim().split(/\r?\n/).slice(1);
  const marks = rows.map((row) => row.split(",")).map(([, name, start, end]) => [name, start !== end]);
  assert.deepEqual(marks, [...Array(3).fill(["errands done", false]), ["busy <part>", true], ["naps", true]]);
});

test("the quota's counters are the cgroup's", () => {
  const counter = (name) => readFileSync(fixture("format-v1.cpu.stat"), "utf8").match(`${name} (\\d+)`)[1];
  const { evidence, cost_ns } = json("summary", byRoot).insights.find((insight) => insight.rule === "throttled");
  assert.ok(evidence.includes(` in ${counter("nr_throttled")} of `), evidence);
  assert.equal(cost_ns, counter("throttled_usec") * 1000);
});

test("a user's trace keeps what it lacks, and its losses", () => {
  const info = json("info", byUser);
  const [, lost] = printed(byUser).match(/\[(\d+) EVENTS DROPPED\]/);
  assert.deepEqual(pick(info, "complete", "gap_count", "lost_events"), [false, 1, Number(lost)]);
  assert.match(info.lacks, /^wake-ups, migrations, other processes/);
  assert.match(info.warnings.join(), /perf's switch records/);
});

// From `record --why -- lockers` in the guest. The addresses are those that the program printed.
test("a trace of --why keeps its locks, their wakers' stacks and its interrupts", () => {
  const trace = fixture("format-v1-why.dat");
  const { locks } = json("locks", trace);
  assert.deepEqual(
    ["0x55b25691e1a0", "0x55b25691e168", "0x55b258ca52a0"].map((address) =>
      pick(
        locks.find((lock) => lock.address === address),
        "name",
        "waits",
        "waiter_function",
        "releaser_function",
      ),
    ),
    ["table", "stats+0x28", null].map((name) => [name, 5, "take", "give"]),
  );
  assert.equal(
    json("events", trace, "--all", "--name", "softirq_entry").events.length,
    printed(trace).match(/ softirq_entry: /g).length,
  );
});
