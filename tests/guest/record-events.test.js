// `record -e`, as trace-cmd reads it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json, tool } from "../commands/run.js";
import { assertHoppers, lines } from "./faults.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("record-events");

function reported(name) {
  guest.ran(name);
  const report = tool("trace-cmd", ["report", "-i", guest.path(`${name}.dat`)], { maxBuffer: 1 << 28 });
  assert.equal(report.status, 0, report.stderr);
  return (event) => lines(report.stdout).filter((line) => line.includes(` ${event}: `));
}

test("words and globs bring their events, beside the scheduler's", () => {
  const of = reported("words");
  for (const event of ["sched_switch", "softirq_entry", "sys_enter", "sys_exit"]) assert.ok(of(event).length, event);
  assert.equal(of("net_dev_xmit").length, 6); // three pings, and their answers
  assert.ok(of("hrtimer_expire_entry").some((line) => line.includes("function=hrtimer_wakeup")));
  assert.equal(of("hrtimer_expire_exit").length, 0);
  const { events } = json("events", guest.path("words.dat"), "--name", "sys_enter", "--all");
  assert.equal(events.length, of("sys_enter").length);
});

test("a filter keeps just what it matches, and a scheduler's event is not taken twice", () => {
  const of = reported("filtered");
  assert.equal(of("sys_enter_write").length, 123);
  assert.equal(of("sched_switch").length, json("info", guest.path("filtered.dat")).switch_count);
});

test("a flood loses its own kind, by an exact count, and no switch", () => {
  const kept = reported("flood")("sys_enter_write").length;
  const view = assertHoppers(guest.path("flood.dat"), "hop-1-2");
  const [lost, all] = /([\d,]+) of the ([\d,]+) syscalls:sys_enter_write events were lost/
    .exec(view.warnings.join())
    .slice(1)
    .map((number) => Number(number.replaceAll(",", "")));
  assert.ok(all >= 20000 && lost > 10000);
  assert.ok(Math.abs(all - lost - kept) < 50, `${kept} kept`); // a few fall before the program's start
  assert.equal(json("info", guest.path("flood.dat")).gap_count, 0);
});

test("what cannot be recorded is refused before the program runs, and leaves nothing", () => {
  assert.match(guest.ran("misspelt", 2).stderr, /no event 'sched:sched_wakup'; the nearest: sched:sched_wakeup/);
  assert.match(guest.ran("bad-filter", 2).stderr, /filter 'colour == 3' .*Field not found/);
  assert.match(guest.ran("user", 125).stderr, /-e irq: ftrace needs root/);
  assert.doesNotMatch(guest.text("files"), /^ran$|refused|spool/m);
  assert.equal(guest.text("instances"), "");
});
