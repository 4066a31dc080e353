// Traces that the tests write for themselves, as text; and the slices of a recorded one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, scratch } from "../commands/run.js";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

// Slices and wake-ups have times in milliseconds. Every core is idle between its slices.
function write(file, slices, wakes = []) {
  const idle = { name: "swapper", tid: 0 };
  const line = (ms, core, by, text) => ({
    ms,
    text: `task-${by.tid} [${String(core).padStart(3, "0")}] d..2. ${(100 + ms / 1000).toFixed(6)}: ${text}`,
  });
  const change = (ms, core, from, to) =>
    line(
      ms,
      core,
      from,
      `sched_switch: prev_comm=${from.name} prev_pid=${from.tid} prev_prio=120 prev_state=${from.tid ? "S" : "R"} ==> next_comm=${to.name} next_pid=${to.tid} next_prio=120`,
    );
  const lines = [
    ...slices.flatMap(({ thread, core, from, to }) => [
      change(from, core, idle, thread),
      change(to, core, thread, idle),
    ]),
    ...wakes.map(({ ms, core, by, thread }) =>
      line(ms, core, by, `sched_waking: comm=${thread.name} pid=${thread.tid} prio=120 target_cpu=000`),
    ),
  ];
  const path = join(scratch, file);
  writeFileSync(
    path,
    `# tracer: nop\n${lines
      .sort((a, b) => a.ms - b.ms)
      .map(({ text }) => text)
      .join("\n")}\n`,
  );
  return path;
}

const [hopper, pinned, early, late] = ["hopper", "pinned", "early", "late"].map((name, i) => ({ name, tid: 101 + i }));

// One second on four cores. By cross-core and total switches: hopper 9 of 10, early 1 of 2, pinned 0 of 20, late 0 of 2.
// With `hops` off, hopper stays on core 0.
export const paperTrace = ({ hops = true } = {}) =>
  write(
    hops ? "paper.txt" : "settled.txt",
    [
      ...times(10, (i) => ({ thread: hopper, core: hops ? i % 2 : 0, from: i * 100, to: i * 100 + 60 })),
      ...times(20, (i) => ({ thread: pinned, core: 2, from: i * 50 + 10, to: i * 50 + 40 })),
      { thread: early, core: 3, from: 20, to: 120 },
      { thread: early, core: 1, from: 220, to: 260 },
      { thread: late, core: 3, from: 400, to: 450 },
      { thread: late, core: 3, from: 700, to: 1000 },
    ],
    [{ ms: 670, core: 2, by: pinned, thread: late }],
  );

// As `lscpu -p` prints it: cores 0 and 1 are one physical core, and 2 and 3 are on another socket.
export function paperTopology() {
  const path = join(scratch, "paper.lscpu");
  writeFileSync(path, "# CPU,Core,Socket,Node,,L3\n0,0,0,0,,0\n1,0,0,0,,0\n2,1,1,1,,1\n3,2,1,1,,1\n");
  return path;
}

// Threads t0, t1, … run in turn on 128 cores. Each crosses at every switch but its last.
export const crowdedTrace = (threads, rounds) =>
  write(
    "crowded.txt",
    times(threads * rounds, (i) => {
      const from = Math.floor(i / 128);
      return {
        thread: { name: `t${i % threads}`, tid: 1000 + (i % threads) },
        core: i % 128,
        from,
        to: from + 0.1 + ((i * 7919) % 80) / 100,
      };
    }),
  );

export const hostileNames = ["<img src=x onerror=alert(1)>", "</script><b>x", "\"'&amp;", "=1+1"];

export const hostileTrace = () =>
  write(
    "<i>hostile.txt",
    hostileNames.map((name, core) => ({ thread: { name, tid: 101 + core }, core, from: 0, to: 1000 })),
  );

// Core 0 goes from `early` to `late` with no switch between them.
export function gappedTrace() {
  const path = write("gapped.txt", [
    { thread: early, core: 0, from: 0, to: 400 },
    { thread: late, core: 0, from: 600, to: 1000 },
  ]);
  writeFileSync(path, readFileSync(path, "utf8").replace(/^.* 100\.[46]00000: .*\n/gm, ""));
  return path;
}

// As `perf script` prints it: 100 samples, 10 ms apart. The thread "reader" takes the first 30, and "worker" the rest.
export function sampledTrace() {
  const stacks = [
    ...times(20, () => ["reader", 201, "parse"]),
    ...times(10, () => ["reader", 201, "parse", "memcpy"]),
    ...times(60, () => ["worker", 202, "work", "hash"]),
    ...times(10, () => ["worker", 202, "work", "copy"]),
  ];
  const frame = (name) =>
    `\t  401000 ${name}+0x10 (${/start|memcpy/.test(name) ? "/usr/lib/libc.so.6" : "/home/me/server"})\n`;
  const samples = stacks.map(([thread, tid, ...calls], i) => {
    const frames = ["__libc_start_main", "main", ...calls].reverse().map(frame);
    return `${thread} 201/${tid} [000] ${(100 + i / 100).toFixed(6)}: 10000000 cpu-clock:\n${frames.join("")}\n`;
  });
  const path = join(scratch, "sampled.txt");
  writeFileSync(path, samples.join(""));
  return path;
}

// Two threads take turns on core 0 while core 1 stands idle.
export function queuedTrace() {
  const slices = times(100, (i) => ({ thread: i % 2 ? early : late, core: 0, from: i * 10, to: i * 10 + 9.99 }));
  const wakes = slices
    .slice(2)
    .map(({ thread, from }, i) => ({ ms: from - 9.9, core: 0, by: slices[i + 1].thread, thread }));
  return write(
    "queued.txt",
    [...slices, ...[0, 999].map((from) => ({ thread: pinned, core: 1, from, to: from + 1 }))],
    wakes,
  );
}

// The longest first. Their fields are text.
export function slicesOf(trace) {
  const lines = output("export", trace, "--to", "slices", "-o", "-").trim().split("\n");
  const [keys, ...rows] = lines.map((line) => line.split(","));
  const slices = rows.map((values) => Object.fromEntries(keys.map((key, i) => [key, values[i]])));
  return slices.sort((a, b) => b.duration_ns - a.duration_ns);
}

function folded(file, lines) {
  const path = join(scratch, file);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

// `leaf` is called from two places, the heavier one last in every order; a deep chain ends in `bottom`; and twelve
// functions are hotter than `rare`.
export const treeTrace = () =>
  folded("tree.folded", [
    "main;first;leaf 10",
    "main;first;other 500",
    "main;second;leaf 200",
    `main;${times(60, (i) => `a_function_with_a_long_name_${i}`).join(";")};bottom 30`,
    ...times(12, (i) => `main;third;busy${i} 20`),
    "main;third;rare 1",
  ]);

// As a system-wide profile has them: one wide root, and many too narrow to draw.
export const manyRootsTrace = () => folded("roots.folded", ["wide;work 9000", ...times(400, (i) => `tiny${i} 1`)]);

// Long tids, and names that differ in case.
export const namedTrace = () =>
  write(
    "named.txt",
    ["zebra", "Alpha", "beta", "Worker-10", "worker-9"].map((name, core) => ({
      thread: { name, tid: 4194300 - core },
      core,
      from: 0,
      to: 1000,
    })),
  );
