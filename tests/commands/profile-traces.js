// Small traces, as text, whose answers can be worked out by eye.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./run.js";

export function traceFile(name, lines) {
  writeFileSync(join(scratch, name), lines.join("\n") + "\n");
  return name;
}

// Samples of 1 ms, one after another: [count, "name pid/tid", core, "outer;libc.so.6!inner"].
export function perfScript(name, runs) {
  const lines = [];
  let ms = 0;
  for (const [count, thread, core, stack] of runs) {
    const frames = stack
      .split(";")
      .reverse()
      .map((frame) => {
        const [symbol, module] = frame.split("!").reverse();
        return `\t    1000 ${symbol}+0x10 (${module ? `/usr/lib/${module}` : "/srv/server"})`;
      });
    for (let i = 0; i < count; i++) {
      lines.push(`${thread} [00${core}] ${(100 + ms++ / 1000).toFixed(6)}:    1000000 cpu-clock: `, ...frames, "");
    }
  }
  return traceFile(name, lines);
}

// main, foo and bar with 10, 40 and 50 samples of their own; then 1,200 of a worker, called back by libc.
export const samples = perfScript("samples.txt", [
  [10, "server 7/7", 0, "libc.so.6!start;main"],
  [40, "server 7/7", 0, "libc.so.6!start;main;foo"],
  [50, "server 7/7", 0, "libc.so.6!start;main;foo;bar"],
  [1200, "worker 7/8", 1, "libc.so.6!clone;work;libc.so.6!qsort;libc.so.6!msort;compare"],
]);

const tids = { swapper: 0, a: 11, b: 12, c: 13 };
export const change = (ms, core, from, state, to) =>
  `${from}-${tids[from]} [00${core}] d..2. ${(50 + ms / 1000).toFixed(6)}: sched_switch: prev_comm=${from} ` +
  `prev_pid=${tids[from]} prev_prio=120 prev_state=${state} ==> next_comm=${to} next_pid=${tids[to]} next_prio=120`;

// core 0: a a b b c c b b . .
// core 1: . . . a a a a . . a
export const switches = traceFile("switches.txt", [
  change(0, 0, "swapper", "R", "a"),
  change(2, 0, "a", "R+", "b"),
  change(3, 1, "swapper", "R", "a"),
  change(4, 0, "b", "D", "c"),
  change(6, 0, "c", "S", "b"),
  change(7, 1, "a", "S", "swapper"),
  change(8, 0, "b", "S", "swapper"),
  change(9, 1, "swapper", "R", "a"),
  change(10, 1, "a", "S", "swapper"),
]);

export const hostileName = `=cmd("<b a='1'>&",\u001b[31m)`;
export const hostile = traceFile("hostile.folded", [`main;${hostileName} 3`, "main;plain 1"]);
