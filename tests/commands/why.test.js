// `ccviz why`, `path`, `blocks`, `locks` and `marks` on ftrace text whose answers can be worked out on paper.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { failure, json, output, scratch } from "./run.js";

const IDLE = { name: "swapper", tid: 0 };
const [client, server] = [
  { name: "client", tid: 11, core: 0 },
  { name: "<b>\x1b[2J", tid: 12, core: 1 },
];

const line = (ms, { name, tid }, core, text, flags = "d..2.") =>
  `${name}-${tid} [00${core}] ${flags} ${(5 + ms / 1000).toFixed(6)}: ${text}\n`;
const change = (ms, core, from, to) =>
  line(
    ms,
    from,
    core,
    `sched_switch: prev_comm=${from.name} prev_pid=${from.tid} prev_prio=120 prev_state=${from.tid ? "S" : "R"} ==> next_comm=${to.name} next_pid=${to.tid} next_prio=120`,
  );
const enter = (ms, thread) => change(ms, thread.core, IDLE, thread);
const leave = (ms, thread) => change(ms, thread.core, thread, IDLE);
const waking = ({ name, tid, core }) => `sched_waking: comm=${name} pid=${tid} prio=120 target_cpu=00${core}`;
const mark = (ms, text) => line(ms, client, 0, `tracing_mark_write: ${text}`);

// In each of five turns the client asks at 1 ms. The server sleeps from 2 ms, and answers 1 ms after its timer.
function trace(file, sleepMs) {
  const turnMs = sleepMs + 5;
  let text = "# tracer: nop\n" + enter(0, client) + enter(0, server);
  for (let at = 0; at < 5 * turnMs; at += turnMs) {
    const woken = at + 2 + sleepMs;
    text += mark(at, "B|11|call") + leave(at + 1, client);
    text += line(at + 1.5, server, 1, "sys_clock_nanosleep(which_clock: 0, flags: 0, rqtp: 1000, rmtp: 0)");
    text += leave(at + 2, server);
    text +=
      line(woken, IDLE, 1, "irq_handler_entry: irq=0 name=timer", "d.h1.") +
      line(woken, IDLE, 1, waking(server), "d.h2.");
    text += line(woken + 0.01, IDLE, 1, "irq_handler_exit: irq=0 ret=handled", "d.h1.") + enter(woken + 0.5, server);
    text += line(woken + 0.6, server, 1, "sys_clock_nanosleep -> 0x0");
    text += line(woken + 1, server, 1, waking(client)) + enter(woken + 1, client) + mark(woken + 2, "E|11");
  }
  writeFileSync(join(scratch, file), text + leave(5 * turnMs, client) + leave(5 * turnMs, server));
  return file;
}

const [quick, slow] = [trace("quick.txt", 5), trace("slow.txt", 15)];
const microseconds = (rows) => rows.map(({ tid, state, reason, time_ns }) => [tid, state, reason, time_ns / 1000]);

test("why gives a span's time to the waker, and system calls give the reason", () => {
  const { causes, segments, range } = json("why", quick, "--zoom", "mark:call#2");
  assert.deepEqual(microseconds(segments), [
    [11, "running", null, 1000],
    [12, "running", null, 1000],
    [12, "blocked", "timer", 5000],
    [12, "waiting", null, 500],
    [12, "running", null, 500],
    [11, "running", null, 1000],
  ]);
  assert.deepEqual(microseconds(causes)[0], [12, "blocked", "timer", 5000]);
  assert.deepEqual([segments[0].start_ns, segments.at(-1).end_ns], [range.start_ns, range.end_ns]);
  assert.equal(segments[2].interrupt, "timer");
});

test("the path stays with the waker, and knows what more cores could give", () => {
  const { causes, mean_parallelism, more_cores_gain_ns, parallelism } = json("path", quick, "--thread", "client");
  assert.deepEqual(microseconds(causes.filter(({ tid }) => tid === 11)), [[11, "running", null, 2000]]);
  assert.equal(more_cores_gain_ns, 0);
  assert.ok(Math.abs(mean_parallelism - (3 + 4.5) / 10) < 1e-6);
  assert.deepEqual([parallelism[0].running, parallelism[2].running, parallelism[6].running], [2, 1, 0]);
});

test("blocks and locks give what the trace allows", () => {
  const { blocks } = json("blocks", quick, "--reason", "timer", "--top", "2");
  assert.deepEqual(
    blocks.map(({ time_ns, waker }) => [time_ns, waker.name]),
    Array(2).fill([5e6, "(interrupt timer)"]),
  );
  const { locks, untold_ns, warnings } = json("locks", quick);
  assert.deepEqual([locks, untold_ns], [[], 5 * 7e6]);
  assert.match(warnings.join(), /record --why/);
});

test("locks gives no all-clear where blocks have neither a reason nor a waker", () => {
  writeFileSync(
    join(scratch, "no-wakes.txt"),
    readFileSync(join(scratch, quick), "utf8").replace(/.*sched_waking.*\n/g, ""),
  );
  assert.equal(json("locks", "no-wakes.txt").untold_ns, 5 * 7e6);
  assert.doesNotMatch(output("locks", "no-wakes.txt"), /No thread blocked/);
});

test("a name cannot drive the terminal", () => {
  for (const words of [["why", "--thread", "client"], ["path"], ["blocks"], ["marks"], ["locks"]])
    assert.ok(!output(words[0], quick, ...words.slice(1)).includes("\x1b"), words[0]);
});

test("a mark's figures are compared, and can decide", () => {
  const compare = (metric) => json("compare", quick, slow, "--metric", metric);
  const { verdict, basis, marks, figures } = compare("mark:call");
  assert.deepEqual([verdict, basis], ["worse", "metric"]);
  const sides = (rows, key) => rows.filter(({ figure }) => figure === key).map(({ before, after }) => [before, after]);
  assert.deepEqual(
    [...sides(marks, "rate"), ...sides(marks, "p99")],
    [
      [100, 50],
      [9, 19],
    ],
  );
  assert.deepEqual(sides(figures, "blocked_timer_ms_per_s"), [[500, 750]]);
  assert.deepEqual([compare("mark:call:rate").verdict, compare("mark:call:rate").effect_percent], ["worse", -50]);
});

test("wrong requests are explained", () => {
  assert.match(failure(2, "why", quick), /2 threads are selected.*--thread/);
  assert.match(failure(2, "blocks", quick, "--reason", "mutex"), /not one of lock, disk/);
  assert.match(failure(1, "why", quick, "--zoom", "mark:call#6"), /#slowest/);
  assert.match(failure(1, "compare", quick, slow, "--metric", "mark:none"), /quick.txt has no mark 'none'/);
});
