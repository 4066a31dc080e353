// How much recording slows a program, beside trace-cmd and perf. It traces this machine, as root.
import assert from "node:assert/strict";
import { rmSync, rmdirSync, statSync } from "node:fs";
import { build, ccviz, duration, figure, folder, median, printHeading, printRow, quantile, run } from "./measure.js";

const ROUNDS = 12;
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

/** @param {Recorder} recorder @param {string[]} workload */
function runUnder(recorder, workload) {
  const seconds = Number(/took (\S+) s/.exec(run([...recorder.words, ...workload]))[1]);
  const bytes = statSync(`${folder}/${FILE}`, { throwIfNoEntry: false })?.size;
  if (recorder.words[0] === ccviz) {
    const { lost_events, lost_samples } = JSON.parse(run([ccviz, "info", FILE, "--format", "json"]));
    assert.deepEqual([lost_events, lost_samples], [0, 0], "ccviz lost events");
  }
  if (recorder.words[0] === "trace-cmd") rmdirSync(TRACE_CMD_INSTANCE);
  rmSync(`${folder}/${FILE}`, { force: true });
  run(["sync"]); // or the next run would pay for this one's writes
  return { seconds, bytes };
}

/**
 * The workload times itself, so a recorder's start and finish do not count.
 * @param {string} title
 * @param {string[]} workload
 * @param {...Recorder} recorders
 */
function compare(title, workload, ...recorders) {
  const all = [{ name: "none", words: [] }, ...recorders];
  const runs = all.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (let turn = 0; turn < all.length; turn++) {
      const index = (round + turn) % all.length;
      runs[index].push(runUnder(all[index], workload));
    }
  }
  all.forEach(({ name }, index) => {
    const slowdowns = runs[index].map(({ seconds }, round) => 100 * (seconds / runs[0][round].seconds - 1));
    const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(slowdowns, share).toFixed(1));
    const cost = index
      ? [`${middle}% (${low} to ${high})`, `${figure(median(runs[index].map(({ bytes }) => bytes)) / 1e6)} MB`]
      : ["", ""];
    printRow(index ? "" : title, name, duration(median(runs[index].map(({ seconds }) => seconds))), ...cost);
  });
}

export function recording() {
  printHeading("Recording: medians, and the slowdown's quartiles", "workload", "recorder", "time", "slowdown", "file");
  compare(
    "switch-bound",
    [`${build}/bench/handoff`, "700000"],
    { name: "`ccviz record --no-samples`", words: [ccviz, "record", "--no-samples", "-o", FILE, "--"] },
    {
      name: "`trace-cmd record`",
      words: [
        "trace-cmd",
        "record",
        "-o",
        FILE,
        ...TRACE_CMD_FLAGS,
        "-C",
        "mono",
        ...EVENTS.flatMap((name) => ["-e", name]),
      ],
    },
  );
  compare(
    "CPU-bound",
    [`${build}/bench/sorting`, "2000"],
    { name: "`ccviz record`", words: [ccviz, "record", "--freq", "999", "-o", FILE, "--"] },
    {
      name: "`perf record --call-graph dwarf`",
      words: ["perf", "record", "-N", "-e", "cpu-clock", "-F", "999", "--call-graph", "dwarf", "-o", FILE, "--"],
    },
  );
}
