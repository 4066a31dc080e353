// What record-options.sh recorded.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { json, output, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("record-options");
const legend = (trace, ...words) => json("cores", guest.path(trace), ...words);
const pidOf = (name) => Number(guest.text(`${name}.pid`));
const lengthOf = ({ range }) => range.end_ns - range.start_ns;

test("the program keeps its terminal, environment, signals and status through Ctrl-C", () => {
  const { stdout: screen } = guest.ran("keeps", 9);
  assert.match(screen, /hello teal on \/dev\/pts\/\d+ with SigBlk:\s+0+\r/);
  assert.doesNotMatch(screen, /recording 0:/);
  assert.equal(legend("keeps.dat").complete, true);
});

test("--place reaches a thread that is named later, and --recorder-cores holds the recorder alone", () => {
  const rows = json("threads", guest.path("keeps.dat")).threads;
  assert.equal(rows.find(({ name }) => name === "hops").affinity, "3");
  assert.equal(rows.find(({ name }) => name === "sh").affinity, "0-7");
  assert.equal(guest.text("keeps.cores"), "Cpus_allowed_list:\t6\n");
});

test("--unit lists the service's threads alone, and stores its throttling", () => {
  guest.ran("unit");
  const result = legend("unit.dat");
  assert.deepEqual(
    result.threads.map(({ tid }) => tid),
    [pidOf("member")],
  );
  assert.ok(lengthOf(result) >= 1.5e9);
  const throttled = (file) => Number(guest.text(file).match(/nr_throttled (\d+)/)[1]);
  const [, stored] = output("summary", guest.path("unit.dat"))
    .replace(/\s+/g, " ")
    .match(/(\d+) of \d+ periods/);
  assert.ok(stored > 0 && stored <= throttled("quota.after") - throttled("quota.before"));
});

test("a thread that never switches is seen to hold its core", () => {
  guest.ran("machine");
  const { threads } = legend("machine.dat", "--core", "7");
  assert.deepEqual(
    threads.map(({ tid, name, total_switches }) => [tid, name, total_switches]),
    [[pidOf("hog"), "sh", 0]],
  );
  const seconds = (event) => {
    const [, number, unit] = guest.text("machine.err").match(`${event} at ([\\d.]+) (m?s)`);
    return unit === "ms" ? number / 1000 : Number(number);
  };
  assert.ok(Math.abs(threads[0].run_ns / 1e9 - (seconds("Paused") - seconds("Resumed"))) < 0.02);
});

test("--last writes just the newest stretch, on a signal and at the end, and uses no disk before", () => {
  guest.ran("flight", 143);
  assert.doesNotMatch(guest.text("flight.files"), /spool|flight.dat/);
  for (const trace of ["flight.1.dat", "flight.dat"]) {
    const result = legend(trace);
    assert.equal(lengthOf(result), 1e9 + 1); // a whole trace takes in its last moment
    assert.equal(result.complete, true);
    const names = result.threads.map(({ name }) => name);
    assert.ok(names.includes("sh"));
    assert.doesNotMatch(names.join(), /hop|pinned|free|ccviz|rcu/);
    assert.equal(tool("trace-cmd", ["report", guest.path(trace)]).stderr, "");
  }
});

test("--max-size ends the recording with a whole trace, and leaves the program running", () => {
  assert.match(guest.ran("limited", 137).stderr, /stopped at --max-size[^]*Waiting for hops/);
  assert.ok(statSync(guest.path("limited.dat")).size <= 64 << 10);
  assert.equal(legend("limited.dat").complete, true);
});

test("what cannot be done is refused, with the cause, and leaves no file", () => {
  assert.match(guest.ran("missing", 127).stderr, /cannot run no-such-program: No such file/);
  assert.match(guest.ran("no-target", 2).stderr, /takes one of `-- CMD`, -p PID/);
  assert.match(guest.ran("two-targets", 2).stderr, /takes only one of/);
  assert.match(guest.ran("no-unit", 1).stderr, /no unit named absent/);
  assert.match(guest.ran("no-cgroup", 1).stderr, /no cgroup \/tmp/);
  assert.match(guest.ran("device", 2).stderr, /must be an ordinary file/);
  assert.match(guest.ran("huge-buffer", 2).stderr, /--buffer-size must be at most/);
  assert.match(guest.ran("nothing-left", 1).stderr, /nothing to recover/);
  assert.doesNotMatch(guest.text("files"), /spool|tmp|refused|trace.dat/);
});
