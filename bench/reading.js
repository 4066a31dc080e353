// How long a trace takes to open, beside its peers, and how much memory.
import assert from "node:assert/strict";
import { beside, build, ccviz, duration, figure, peakMegabytes, printHeading, printRow, race, run } from "./measure.js";
import { MACHINES, generate, simulated } from "./traces.js";

const SIZES = [1e6, 1e7, 1e8];

/** @param {import("./traces.js").Trace} trace */
const picture = (trace) => [ccviz, "cores", trace.name, "-o", "cores.png"];

/** @param {import("./traces.js").Trace} trace */
const legend = (trace) => [ccviz, "cores", trace.name, "--format", "json"];

/** @param {number} ours @param {number} theirs */
const peer = (ours, theirs) => `${duration(theirs)}: ${beside(ours, theirs)}`;

/** @param {string[]} command @param {number} events */
const memory = (command, events) => `${figure(peakMegabytes(command))} of ${figure((24 * events) / 1e6 + 64)} MB`;

export function dat() {
  printHeading(
    "A trace.dat of 10 million events, to legend and PNG",
    "trace",
    "ccviz",
    "`trace-cmd report`",
    "libtracecmd loop",
    "`cat`",
  );
  for (const machine of MACHINES) {
    const trace = simulated("dat", machine, 1e7);
    const loop = [`${build}/bench/count_switches`, trace.name];
    assert.equal(Number(run(loop)), trace.switches, `the switches that libtracecmd finds in ${trace.name}`);
    const [ours, ...theirs] = race(picture(trace), ["trace-cmd", "report", trace.name], loop, ["cat", trace.name]);
    printRow(
      `${machine.label}, ${figure(trace.megabytes)} MB`,
      duration(ours),
      ...theirs.map((time) => peer(ours, time)),
    );
  }
}

export function growth() {
  printHeading(
    "Time, and peak memory of 24 bytes an event + 64 MB",
    "trace.dat",
    ...SIZES.map((events) => `${events / 1e6} million events`),
    "last step",
  );
  for (const machine of [MACHINES[0], MACHINES.at(-1)]) {
    const traces = SIZES.map((events) => simulated("dat", machine, events));
    const times = race(...traces.map(picture));
    const cells = traces.map((trace, index) => `${duration(times[index])}, ${memory(picture(trace), trace.events)}`);
    printRow(machine.label, ...cells, `${figure(times[2] / times[1])}×`);
  }
}

export function foreign() {
  printHeading("Other formats", "trace", "command", "ccviz", "peer", "its time", "ccviz's memory");
  const sched = simulated("perf_sched", MACHINES[0], 4e6);
  const peers = [["timehist", "-s", "-M"], ["latency"]];
  const [ours, ...theirs] = race(legend(sched), ...peers.map((words) => ["perf", "sched", "-i", sched.name, ...words]));
  const used = memory(legend(sched), sched.events);
  peers.forEach((words, index) =>
    printRow(
      "perf.data, 4 million events",
      "`cores --format json`",
      duration(ours),
      `\`perf sched ${words.join(" ")}\``,
      peer(ours, theirs[index]),
      used,
    ),
  );

  const text = simulated("text", MACHINES[0], 7e6);
  const grep = ["grep", "-c", "sched_switch", text.name];
  assert.equal(Number(run(grep)), text.switches);
  const [reading, searching] = race(legend(text), grep);
  printRow(
    `ftrace text, ${figure(text.megabytes)} MB`,
    "`cores --format json`",
    duration(reading),
    "`grep -c sched_switch`",
    peer(reading, searching),
    memory(legend(text), text.events),
  );

  generate("samples.data", "perf_samples", ccviz, 1e6);
  assert.equal(JSON.parse(run([ccviz, "functions", "samples.data", "--format", "json"])).total_samples, 1e6);
  const views = [
    [ccviz, "functions", "samples.data"],
    [ccviz, "flame", "samples.data"],
  ];
  const [report, ...times] = race(["perf", "report", "--stdio", "-i", "samples.data"], ...views);
  views.forEach((view, index) =>
    printRow(
      "perf.data, a million stacks",
      `\`${view[1]}\``,
      duration(times[index]),
      "`perf report --stdio`",
      peer(times[index], report),
      `${figure(peakMegabytes(view))} MB`,
    ),
  );
}
