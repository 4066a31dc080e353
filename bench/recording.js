// How much recording slows a program, beside trace-cmd and perf. It traces this machine, as root.
import { rmSync, rmdirSync, statSync } from "node:fs";
import { build, ccviz, duration, figure, folder, median, printHeading, printRow, quantile, run } from "./measure.js";

// Below 1, it makes every run and the time for it that much shorter: for trying this file in an emulator.
const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const BLOCKS_A_SECOND = 100000;
const EVENTS = [
  "sched_switch",
  "sched_migrate_task",
  "sched_waking",
  "sched_wakeup_new",
  "sched_process_exec",
  "sched_process_exit",
  "task_newtask",
  "task_rename",
];
const FILE = "recorded.dat";
// -d and -k leave the function tracer's files alone, which some kernels lock. The instance is removed here instead.
const TRACE_CMD_FLAGS = ["-B", "bench", "-d", "-k", "--no-filter"];
const TRACE_CMD_INSTANCE = "/sys/kernel/tracing/instances/bench";

/** @typedef {{name: string, words: string[]}} Recorder */

/** @type {Recorder} */
const NONE = { name: "none", words: [] };

/** @param {...string} flags @returns {Recorder} */
const ours = (...flags) => ({
  name: `\`${["ccviz record", ...flags].join(" ")}\``,
  words: [ccviz, "record", ...flags, "-o", FILE, "--"],
});

/** @param {...string} flags @returns {Recorder} */
const perf = (...flags) => ({
  name: `\`perf record ${flags.join(" ")}\``,
  words: ["perf", "record", "-N", ...flags, "-o", FILE, "--"],
});

/** @param {number} count */
const scaled = (count) => String(Math.ceil(count * SCALE));

/** @param {Recorder} recorder @param {string[]} workload */
function runUnder(recorder, workload) {
  const printed = run([...recorder.words, ...workload]);
  /** @param {string} label */
  const said = (label) => Number(new RegExp(`${label} (\\S+)`).exec(printed)?.[1]);
  const bytes = statSync(`${folder}/${FILE}`, { throwIfNoEntry: false })?.size;
  const info = recorder.words[0] === ccviz ? JSON.parse(run([ccviz, "info", FILE, "--format", "json"])) : undefined;
  if (recorder.words[0] === "trace-cmd") rmdirSync(TRACE_CMD_INSTANCE);
  rmSync(`${folder}/${FILE}`, { force: true });
  run(["sync"]); // or the next run would pay for this one's writes
  return { said, seconds: said("took"), bytes, info };
}

/** @param {ReturnType<typeof runUnder>[]} runs */
function losses(runs) {
  if (!runs[0].info) return "";
  const lossy = runs.filter(({ info }) => info.lost_events || info.lost_samples || / lost/.test(info.warnings.join()));
  return lossy.length ? `in ${lossy.length} runs` : "none";
}

/** @param {number[]} percents */
function withQuartiles(percents) {
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(percents, share).toFixed(1));
  return Number.isNaN(percents[0]) ? "" : `${middle}% (${low} to ${high})`;
}

/**
 * The workload times itself, so a recorder's start and finish do not count.
 * @param {string} title
 * @param {number} seconds rounds go on for this long
 * @param {string[]} workload
 * @param {...Recorder} recorders
 */
function compare(title, seconds, workload, ...recorders) {
  const all = [NONE, ...recorders];
  /** @type {ReturnType<typeof runUnder>[][]} */
  const runs = all.map(() => []);
  const end = performance.now() + 1000 * seconds * SCALE;
  for (let round = 0; performance.now() < end; round++) {
    for (let turn = 0; turn < all.length; turn++) {
      const index = (round + turn) % all.length;
      runs[index].push(runUnder(all[index], workload));
    }
  }
  const time = (/** @type {number} */ index) => duration(median(runs[index].map((each) => each.seconds)));
  printRow(`${title}, ${runs[0].length} rounds`, NONE.name, time(0), "", "", "", "");
  for (let index = 1; index < all.length; index++) {
    /** @param {string} label */
    const added = (label) =>
      runs[index].map(({ said }, round) => (100 * (said(label) - runs[0][round].said(label))) / runs[0][round].seconds);
    const megabytes = `${figure(median(runs[index].map(({ bytes }) => bytes)) / 1e6)} MB`;
    const costs = [added("took"), added("held up")].map(withQuartiles);
    printRow("", all[index].name, time(index), ...costs, megabytes, losses(runs[index]));
  }
}

/** Sizes a request so that the server, unrecorded, blocks as often as is wanted. */
function blockingServer() {
  /** @param {number} steps */
  const server = (steps) => [`${build}/bench/blocking`, scaled(BLOCKS_A_SECOND), String(steps)];
  let steps = 5000;
  let rate = 0;
  for (let attempt = 0; attempt < 4; attempt++) {
    if (rate) steps = Math.ceil((steps * rate) / BLOCKS_A_SECOND);
    const { said, seconds } = runUnder(NONE, server(steps));
    rate = said("blocked") / seconds;
  }
  return { title: `${figure(rate)} blocks a second`, workload: server(steps) };
}

function marks() {
  printHeading("A mark", "header", "recorder", "mean", "median burst", "made a second", "kept");
  for (const { header, program, recorder, count } of [
    { header: "this", program: "marking", recorder: NONE, count: 1e6 },
    { header: "this", program: "marking", recorder: ours(), count: 3e6 },
    { header: "0.1.0", program: "marking-v1", recorder: ours(), count: 2e5 },
  ]) {
    const made = Math.ceil((count * SCALE) / 2000) * 2000;
    const { said, seconds, info } = runUnder(recorder, [`${build}/bench/${program}`, String(made)]);
    const kept = info ? `${figure(info.events.find(({ name }) => name === "mark").count)} of ${figure(made)}` : "";
    const costs = ["mean", "median"].map((label) => `${figure(said(label))} ns`);
    printRow(header, recorder.name, ...costs, figure(made / seconds), kept);
  }
}

export function recording() {
  const columns = ["workload", "recorder", "time", "slowdown", "held up", "file", "losses"];
  printHeading("Recording: medians, with quartiles", ...columns);
  const perfSamples = perf("-e", "cpu-clock", "-F", "999", "--call-graph", "dwarf");
  compare("CPU-bound", 60, [`${build}/bench/sorting`, scaled(600)], ours("--freq", "999"), perfSamples);
  const events = EVENTS.flatMap((name) => ["-e", name]);
  compare("switch-bound", 35, [`${build}/bench/handoff`, scaled(130000)], ours("--no-samples"), {
    name: "`trace-cmd record`",
    words: ["trace-cmd", "record", "-o", FILE, ...TRACE_CMD_FLAGS, "-C", "mono", ...events],
  });
  const { title, workload } = blockingServer();
  compare(title, 40, workload, ours("--why"), perf("-e", "sched:sched_switch", "-e", "sched:sched_waking", "-g"));
  marks();
}
