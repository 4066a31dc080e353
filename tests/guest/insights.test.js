// Top Insights, distances and waits, on workloads recorded in the guest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, program, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("insights");

function trace(name) {
  guest.ran(name);
  return guest.path(`${name}.dat`);
}

// The words that select one workload.
const span = (name) => [trace(guest.exists(`${name}.status`) ? name : "phases"), "--zoom", `mark:${name}`];

const insights = (name, ...flags) => json("summary", ...span(name), ...flags).insights;
const named = (rows, name) => rows.find((row) => row.name === name);

// An emulator on a loaded host does lose time, and then says so.
const hostRules = ["steal_time", "interrupt_time", "noisy_neighbour"];

// The one insight of that rule. Its command must work as printed.
function expectInsight(rule, name, ...flags) {
  const all = insights(name, ...flags);
  const found = all.find((insight) => insight.rule === rule);
  assert.ok(found, `no ${rule} in ${name}: ${JSON.stringify(all)}`);
  const { status, stderr } = tool("sh", ["-c", found.command.replace(/^ccviz/, '"$0"'), program]);
  assert.equal(status, 0, stderr);
  return found;
}

test("busy threads with cores of their own get no insight", () => {
  for (const name of ["healthy", "free"])
    assert.deepEqual(
      insights(name).filter((insight) => !hostRules.includes(insight.rule)),
      [],
    );
});

test("threads pinned onto one core are found, and no allowed core is called idle", () => {
  assert.equal(expectInsight("pinned_together", "pinned").title, "4 busy threads are pinned onto core 2");
  assert.ok(insights("pinned").every((insight) => insight.rule !== "idle_cores"));
  assert.equal(named(json("cores", ...span("pinned"), "--by", "name").groups, "pool-*").threads, 4);
});

test("SMT siblings", () => assert.match(expectInsight("smt_siblings", "siblings").title, /cores 2-3$/));
test("idle cores that the kernel does not balance to", () => expectInsight("idle_cores", "unbalanced"));
test("more threads than cores", () => expectInsight("oversubscribed", "crowded"));
test("a noisy neighbour", () => assert.match(expectInsight("noisy_neighbour", "neighbour").title, /, sh,/));
test("interrupt time", () => assert.match(expectInsight("interrupt_time", "taken").evidence, /counted 50\.0 s/));
test("steal time", () => assert.match(expectInsight("steal_time", "taken").evidence, /counted 40\.0 s/));
test("a serial phase", () => assert.match(expectInsight("serial_phase", "serial").evidence, /first \(\d+\) ran/));

test("throttling is not taken for idle cores", () => {
  expectInsight("throttled", "throttled");
  assert.ok(insights("throttled").every((insight) => insight.rule !== "idle_cores"));
});

test("lock, allocator and spin functions", () => {
  assert.match(expectInsight("lock_time", "functions", "--thread", "lock").function, /pthread_mutex/);
  assert.match(expectInsight("allocator_time", "functions", "--thread", "allocate").function, /malloc|free/);
  assert.match(expectInsight("spin_time", "functions", "--thread", "spin-*").function, /pthread_spin_lock/);
});

// These two rules go by rates, which a starved emulator may not reach. So the workload's own count and clock say
// whether the insight must be there or must not; close to the threshold, it may be either.
function expectByRate(rule, name, thread, threshold) {
  const [, steps, ms] = new RegExp(`^${name} ${thread} (\\d+) (\\d+)$`, "m").exec(guest.ran("phases").stdout);
  const [aSecond, isThere] = [(1000 * steps) / ms, insights(name).some((insight) => insight.rule === rule)];
  assert.ok(isThere ? aSecond > 0.8 * threshold : aSecond < 1.5 * threshold, `${rule}: ${isThere} at ${aSecond}/s`);
  return isThere ? [expectInsight(rule, name)] : [];
}

test("of three hopping threads, only the one that changes socket bounces", () => {
  const remote = named(json("cores", ...span("hops")).threads, "hop-remote");
  for (const { tids } of expectByRate("bouncing", "hops", "hop-remote", 50)) assert.equal(tids, String(remote.tid));
});

test("a pair that wake each other across sockets", () => {
  assert.equal(named(json("threads", ...span("pair")).threads, "pong").blocked_by.name, "ping");
  expectByRate("far_wakers", "pair", "ping", 62.5); // 50 wake-ups each way in 0.8 s
});

test("known hops land in their distance class and their cells of the matrix", () => {
  for (const [distance, from, to] of [
    ["smt", 0, 1],
    ["cache", 4, 6],
    ["remote", 3, 7],
  ]) {
    const flags = [...span("hops"), "--thread", `hop-${distance}`];
    const [thread] = json("cores", ...flags).threads;
    // A new thread may run once where it was made, before its affinity is set.
    assert.ok(thread.distance[distance] >= 100 && thread.cross_core_switches <= 101, JSON.stringify(thread));
    const { matrix } = json("cores", ...flags, "--matrix");
    assert.ok(matrix[from].to[to] >= 50 && matrix[to].to[from] >= 50);
    const [{ core }] = json("cores", ...flags, "--residency").residency;
    assert.ok(core[from] > 0 && core[to] > 0);
  }
});

// Each thread's waits for a core, worked out from what trace-cmd prints.
function waitsByTraceCmd(path) {
  const threads = new Map();
  const thread = (tid) => threads.get(tid) ?? threads.set(tid, { waits: [] }).get(tid);
  for (const line of tool("trace-cmd", ["report", "-R", "-t", "-i", path]).stdout.split("\n")) {
    const [, seconds, fraction, event, fields] = line.match(/ (\d+)\.(\d{9}): (\w+): +(.*)/) ?? [];
    const now = Number(seconds) * 1e9 + Number(fraction);
    const field = (name) => Number(fields.match(new RegExp(`\\b${name}=(\\w+)`))[1]);
    if (event === "sched_waking" || event === "sched_wakeup_new") {
      thread(field("pid")).since = now;
    } else if (event === "sched_switch") {
      const [left, entered] = [thread(field("prev_pid")), thread(field("next_pid"))];
      if (!(field("prev_state") & 0xff)) left.preemptedAt = now;
      if (left.since !== undefined) left.since = now;
      const since = entered.preemptedAt ?? entered.since;
      if (since !== undefined) entered.waits.push(now - since);
      entered.preemptedAt = entered.since = undefined;
    }
  }
  return threads;
}

test("wait latencies agree with trace-cmd's events to the nanosecond", () => {
  const expected = waitsByTraceCmd(trace("phases"));
  const { threads, complete } = json("threads", trace("phases"));
  assert.ok(complete && threads.length >= 44);
  for (const { tid, latency } of threads) {
    const waits = expected.get(tid).waits.sort((a, b) => a - b);
    const rank = (percent) => waits[Math.ceil((waits.length * percent) / 100) - 1];
    assert.deepEqual(
      [latency.count, latency.median_ns, latency.p99_ns, latency.max_ns],
      [waits.length, rank(50), rank(99), rank(100)],
    );
  }
});
