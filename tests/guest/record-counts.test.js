// What record-counts.sh recorded, against the kernel's own counters and trace-cmd.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, output, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("record-counts");
const STEPS = 20;
const PLAYERS = ["free-1", "free-2", "hopper", "pinned"];

// What `hops` printed: {tid, switches: [after each round]}, by name.
function kernelCounts(text) {
  const counts = {};
  for (const [, round, name, tid, switches] of text.matchAll(/^(\d+) (\S+) (\d+) (\d+)$/gm)) {
    counts[name] ??= { tid: Number(tid), switches: [] };
    counts[name].switches[round] = Number(switches);
  }
  assert.deepEqual(Object.keys(counts).sort(), PLAYERS);
  return counts;
}

const legend = (trace, ...words) => json("cores", guest.path(trace), ...words);
const byName = ({ threads }) => Object.fromEntries(threads.map((thread) => [thread.name, thread]));

function assertCounts(trace, printed, recordedPart, rounds) {
  const result = legend(trace);
  const rows = byName(result);
  assert.equal(result.complete, true);
  assert.deepEqual(
    result.threads
      .map(({ name }) => name)
      .filter((name) => name !== "hops")
      .sort(),
    PLAYERS,
  );
  for (const [name, { switches }] of Object.entries(kernelCounts(printed)))
    assert.equal(rows[name].total_switches, recordedPart(switches), `the switches of ${name}`);
  assert.equal(rows.hopper.cross_core_switches, rounds * STEPS);
  // QEMU's Arm machine describes no caches, and its kernel then takes all cores to share one.
  const onArm = JSON.stringify(json("info", guest.path(trace))).includes("(aarch64)");
  assert.equal(rows.hopper.distance[onArm ? "cache" : "remote"], rounds * STEPS);
  assert.equal(rows.pinned.cross_core_switches, 0);
  assert.equal(rows.hopper.pid, rows.hops.tid);
  return rows;
}

test("a launched program's switches are the kernel's count, less those of a pause", () => {
  const { stdout } = guest.ran("launched", 143);
  const rows = assertCounts("launched.dat", stdout, (after) => after[1] + after[3] - after[2], 2);
  assert.equal(rows.hopper.migrations, 2 * STEPS);
  assert.equal(rows.hopper.tid, kernelCounts(stdout).hopper.tid);
});

test("under sudo, the caller runs the program and owns the trace; an earlier trace is kept", () => {
  assert.match(guest.text("launched.out"), /^pid \d+ uid 1000$/m);
  assert.equal(guest.text("launched.owner"), "1000 1000 600\n");
  assert.equal(guest.text("launched.dat.old"), "earlier\n");
});

test("trace-cmd reads the trace with no warning, and shows the same switches and events", () => {
  const report = tool("trace-cmd", ["report", "-R", guest.path("launched.dat")]);
  assert.deepEqual([report.status, report.stderr], [0, ""]);
  const theirs = new Map();
  for (const [, tid] of report.stdout.matchAll(/ sched_switch: .* prev_pid=(\d+) /g))
    if (tid !== "0") theirs.set(Number(tid), (theirs.get(Number(tid)) ?? 0) + 1);
  const ours = legend("launched.dat", "--all").threads.filter((thread) => thread.total_switches);
  assert.deepEqual(new Map(ours.map((thread) => [thread.tid, thread.total_switches])), theirs);

  const summary = /^Recorded [\d.]+ m?s: ([\d,]+) events, 0 lost, [\d,]+ samples; [\d.]+ [kM]B in launched.dat$/m;
  const [, events] = guest.text("launched.err").match(summary);
  assert.equal(Number(events.replaceAll(",", "")), report.stdout.match(/\] +[\d.]+: \w+: /g).length);
  assert.match(guest.text("launched.err"), /The recorder made [\d,]+ of the machine's [\d,]+ switches/);
  assert.match(guest.text("launched.err"), /^Next: ccviz cores launched.dat$/m);
});

test("the trace holds the command line and the affinity of a pinned thread", () => {
  assert.match(output("info", guest.path("launched.dat")), /hops 20/);
  assert.equal(byName(json("threads", guest.path("launched.dat"))).pinned.affinity, "5");
});

test("attaching counts from the key that resumes until Ctrl-C, under a status line", () => {
  const { stdout: screen } = guest.ran("attached");
  assertCounts("attached.dat", guest.text("target.out"), (after) => after[2] - after[1], 1);
  assert.match(screen, /\rrecording 0:\d\d {2}CPU (\d+%|\?) {2}[\d,]+ events {2}0 lost/);
});

test("in a container the right threads are followed, under the host's ids", () => {
  const { stdout } = guest.ran("contained", 7);
  const rows = assertCounts("contained.dat", stdout, (after) => after[1], 1);
  const hostIds = new Map(
    guest
      .text("contained.ids")
      .trim()
      .split("\n")
      .map((line) => line.split("\t").map(Number).reverse()),
  );
  for (const [name, { tid }] of Object.entries(kernelCounts(stdout))) assert.equal(rows[name].tid, hostIds.get(tid));
  assert.equal(byName(json("threads", guest.path("contained.dat"))).pinned.affinity, "5");
});

test("an ordinary user's recording has the same counts, and says what it lacks", () => {
  const { stdout, stderr } = guest.ran("user", 7);
  assert.equal(assertCounts("user.dat", stdout, (after) => after[1], 1).hopper.migrations, null);
  assert.match(stderr, /lacks other processes, idle time, wakers and the kernel's migrations \(ftrace needs root/);
  guest.ran("user-attached");
  assertCounts("user-attached.dat", stdout, (after) => after[2] - after[1], 1);
  assert.equal(tool("trace-cmd", ["report", guest.path("user.dat")]).stderr, "");
});

test("a refusal gives the remedy, and runs nothing", () => {
  assert.match(guest.ran("stranger", 1).stderr, /process 1 is not yours to watch: use sudo/);
  assert.match(guest.ran("machine", 1).stderr, /whole machine: ftrace needs root: use sudo/);
  assert.match(guest.ran("barred", 125).stderr, /sudo sysctl kernel.perf_event_paranoid=2.*ccviz top/);
  assert.equal(guest.exists("ran"), false);
});

test("nothing is left behind", () => {
  assert.equal(guest.text("instances"), "");
  assert.doesNotMatch(guest.text("files"), /spool|tmp|refused/);
});
