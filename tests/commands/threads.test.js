// The Threads View, distances and insights, as a user runs them on small traces in ftrace's text.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ccviz, failure, json, output, program, scratch, tool } from "./run.js";

function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

const idle = { name: "swapper", tid: 0 };
const line = (ms, core, task, event) =>
  `  task-${task.tid} [00${core}] d..2. ${(100 + ms / 1000).toFixed(6)}: ${event}\n`;
const wakes = (ms, core, waker, { name, tid }) =>
  line(ms, core, waker, `sched_waking: comm=${name} pid=${tid} prio=120 target_cpu=000`);
const switches = (ms, core, from, state, to) =>
  line(
    ms,
    core,
    from,
    `sched_switch: prev_comm=${from.name} prev_pid=${from.tid} prev_prio=120 prev_state=${state} ==> ` +
      `next_comm=${to.name} next_pid=${to.tid} next_prio=120`,
  );
const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");

const [one, two] = [
  { name: "pool-1", tid: 11 },
  { name: "<b>&\x1b[2J", tid: 12 },
];

// Every 10 ms the second thread wakes the first, which waits 2 ms and then runs on the other socket's core.
const trace = save(
  "it's.txt",
  switches(0, 0, idle, "R", two) +
    repeat(
      40,
      (i) =>
        wakes(10 * i + 1, 0, two, one) +
        switches(10 * i + 3, 1 + (i % 2), idle, "R", one) +
        switches(10 * i + 8, 1 + (i % 2), one, "S", idle),
    ) +
    switches(400, 0, two, "S", idle),
);
const topology = save("machine.lscpu", "# CPU,Core,Socket,Node\n0,0,0,0\n1,1,0,0\n2,2,1,1\n");

test("threads gives states, waits and the waker", () => {
  const thread = json("threads", trace).threads.find(({ tid }) => tid === one.tid);
  assert.deepEqual([thread.run_ns, thread.woken_ns, thread.voluntary_switches], [200e6, 80e6, 40]);
  assert.deepEqual(thread.latency, { count: 40, median_ns: 2e6, p99_ns: 2e6, max_ns: 2e6, max_at_ns: 1e6 });
  assert.deepEqual(thread.woken_by, { ...two, count: 40 });
  assert.match(output("threads", trace), /Time in each state[^]*Waits for a core[^]*pool-1 .* 2\.00 ms/);
  assert.match(
    output("threads", trace, "--format", "csv", "--columns", "tid,woken_ns"),
    /^tid,woken_ns\r?\n12,0\r?\n11,80000000/,
  );
});

test("the matrix, distances and residency count the hops", () => {
  const { matrix, distances } = json("cores", trace, "--matrix", "--topology", topology);
  assert.deepEqual(
    [matrix[1].to, matrix[2].to],
    [
      { 0: 0, 1: 0, 2: 20 },
      { 0: 0, 1: 19, 2: 0 },
    ],
  );
  assert.equal(distances.find(({ distance }) => distance === "remote").cross_core_switches, 39);
  assert.deepEqual(json("cores", trace, "--residency", "--thread", "pool-*").residency[0].core, { 0: 0, 1: 50, 2: 50 });
  assert.match(output("cores", trace, "--distance", "--topology", topology), /Remote[^]*pool-1 .* 39 +39\n/);
  assert.match(ccviz("cores", trace, "--distance").stderr, /distances are unknown.*--topology FILE/);
});

test("the topology of a smaller machine leaves distances unknown, and says so", () => {
  const flags = ["--topology", save("small.lscpu", "0,0,0,0\n1,1,0,0\n")];
  assert.equal(json("cores", trace, ...flags).threads[0].distance.remote, null);
  for (const view of [[], ["--matrix"]])
    assert.match(
      ccviz("cores", trace, ...view, ...flags).stderr,
      /distances are unknown, as the topology lacks core 2;/,
    );
});

test("a wrong request or topology is refused with the reason", () => {
  assert.match(failure(2, "cores", trace, "--matrix", "--residency"), /one at a time/);
  assert.match(failure(2, "cores", trace, "--by", "colour"), /process/);
  assert.match(
    failure(1, "cores", trace, "--topology", save("cut.xml", '<topology version="2.0"><obj')),
    /cut\.xml: its XML is damaged/,
  );
});

test("every picture keeps a hostile name as text, whatever is selected", () => {
  for (const view of [["threads"], ["cores", "--matrix"], ["cores", "--residency"], ["cores", "--by", "name"]]) {
    for (const flags of [
      [],
      ["--dark", "--core", "1"],
      ["--zoom", "3-3.00001ms"],
      ["--columns", view[1] === "--matrix" ? "from" : "name"],
    ]) {
      const printed = output(view[0], trace, ...view.slice(1), ...flags, "--topology", topology, "-o", "view.svg");
      const svg = readFileSync(join(scratch, "view.svg"), "utf8");
      assert.ok(
        !(printed + svg).includes("\x1b") && !svg.includes("<b>") && !/\bnan\b/.test(svg.replace(/base64,[^"]*/g, "")),
      );
    }
  }
});

test("the Threads View of 10,000 threads stays under 2 MB and counts what it leaves out", () => {
  const nth = (i) => ({ name: `worker-${i % 10_000}`, tid: 1 + (i % 10_000) });
  const crowd = save(
    "crowd.txt",
    repeat(30_000, (i) => switches(i / 10, 0, nth(i), i % 3 ? "R" : "S", nth(i + 1))),
  );
  output("threads", crowd, "-o", "crowd.svg");
  assert.ok(statSync(join(scratch, "crowd.svg")).size < 2e6);
  assert.match(readFileSync(join(scratch, "crowd.svg"), "utf8"), /first 64 of 10,000 threads/);
  assert.deepEqual(
    json("cores", crowd, "--by", "name").groups.map(({ name, threads }) => [name, threads]),
    [["worker-*", 10_000]],
  );
});

test("an insight is printed as prose, and its command works in a shell", () => {
  assert.match(
    output("summary", trace, "--topology", topology),
    /1\. pool-1 bounces between NUMA nodes\n {3}Why .*\b39 times/,
  );
  const [{ command }] = json("summary", trace, "--topology", topology).insights;
  const { status, stdout } = tool("sh", ["-c", command.replace(/^ccviz/, '"$0"'), program]);
  assert.equal(status, 0);
  assert.match(stdout, /remote +are in different sockets +39/);
});

test("without a topology, summary says which insights it cannot give", () => {
  assert.match(
    ccviz("summary", trace).stderr,
    /insights on SMT siblings and far cores may be missing.*--topology FILE/,
  );
  assert.doesNotMatch(ccviz("summary", trace, "--topology", topology).stderr, /may be missing/);
});

test("a new thread's first wait is shown though the trace has no other wake-up", () => {
  const born = save(
    "born.txt",
    line(0, 0, idle, "sched_wakeup_new: comm=pool-1 pid=11 prio=120 target_cpu=000") +
      switches(2, 0, idle, "R", one) +
      switches(3, 0, one, "S", idle),
  );
  const [{ life_ns, run_ns, woken_ns }] = json("threads", born).threads;
  assert.deepEqual([life_ns, run_ns, woken_ns], [3e6, 1e6, 2e6]);
});

test("samples alone give no insight about cores", () => {
  const samples = save(
    "samples.txt",
    repeat(200, (i) => `app 7 ${(5 + i / 100).toFixed(6)}: 1000 cycles:\n\t1234 work+0x1 (/app)\n\n`),
  );
  assert.deepEqual(json("summary", samples).insights, []);
});
