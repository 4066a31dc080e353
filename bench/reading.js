// How long a trace takes to open, beside its peers, and how much memory.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import {
  beside,
  build,
  ccviz,
  duration,
  figure,
  firstRead,
  folder,
  peakMegabytes,
  printHeading,
  printRow,
  race,
  run,
} from "./measure.js";
import { MACHINES, generate, simulated } from "./traces.js";

/** @typedef {import("./traces.js").Trace} Trace */

const SMALL_AND_LARGE = [MACHINES[0], MACHINES.at(-1)];

/** @param {Trace} trace */
const picture = (trace) => [ccviz, "cores", trace.name, "-o", "cores.png"];

/** @param {Trace} trace */
const legend = (trace) => firstRead([ccviz, "cores", trace.name, "--format", "json"]);

/** @param {number} ours @param {number} theirs */
const peer = (ours, theirs) => `${duration(theirs)}: ${beside(ours, theirs)}`;

/** @param {string[]} command */
const memory = (command) => `${figure(peakMegabytes(command))} MB`;

export function dat() {
  printHeading(
    "The first read of 10 million events, to legend and PNG",
    "trace",
    "ccviz",
    "libtracecmd loop",
    "libkshark",
    "`cat`",
  );
  for (const machine of SMALL_AND_LARGE) {
    const trace = simulated("dat", machine, 1e7);
    const loop = [`${build}/bench/count_switches`, trace.name];
    const shark = [`${build}/bench/load_entries`, trace.name];
    assert.equal(Number(run(loop)), trace.switches, `the switches that libtracecmd finds in ${trace.name}`);
    assert.equal(Number(run(shark)), trace.events, `the events that libkshark finds in ${trace.name}`);
    const [ours, ...theirs] = race(firstRead(picture(trace)), loop, shark, ["cat", trace.name]);
    printRow(
      `${machine.label}, ${figure(trace.megabytes)} MB`,
      duration(ours),
      ...theirs.map((time) => peer(ours, time)),
    );
  }
  printHeading("The first read of 10 million events, by command", "command", "time", "beside `cores`");
  const trace = simulated("dat", MACHINES[0], 1e7);
  const commands = [
    picture(trace),
    [ccviz, "threads", trace.name],
    [ccviz, "summary", trace.name],
    [ccviz, "report", trace.name],
  ];
  const times = race(...commands.map(firstRead));
  commands.forEach((command, index) =>
    printRow(`\`${command[1]}\``, duration(times[index]), `${figure(times[index] / times[0])}×`),
  );
}

/**
 * Asks about the million events in the middle of the trace.
 * @param {Trace} trace @param {string[]} words
 */
function ofAMillion(trace, [view, ...words]) {
  const edge = (/** @type {number} */ side) => Math.floor(trace.span_ns * (0.5 + (side * 5e5) / trace.events));
  return [ccviz, view, trace.name, ...words, "--zoom", `${edge(-1)}ns-${edge(1)}ns`, "--format", "json"];
}

export function indexed() {
  printHeading("With the index", "question", "10 million events", "100 million", "growth", "share of `cat`");
  const traces = [1e7, 1e8].map((events) => simulated("dat", MACHINES[0], events));
  const [cat] = race(["cat", traces[1].name]);
  /** @param {string} title @param {(trace: Trace) => string[]} command */
  const row = (title, command) => {
    const [small, large] = race(...traces.map(command));
    printRow(title, duration(small), duration(large), `${figure(large / small)}×`, figure(large / cat));
  };
  for (const words of [["cores"], ["threads"], ["why", "--thread", "worker-1"], ["sql", "SELECT count(*) FROM slices"]])
    row(`\`${words[0]}\`, a million events`, (trace) => ofAMillion(trace, words));
  row("the whole legend and PNG", picture);
}

export function growth() {
  printHeading("The first read, to legend and PNG, by size", "trace.dat", "events", "time", "peak memory", "index");
  for (const [generator, machine, events, ...words] of [
    ["dat", MACHINES[0], 1e7],
    ["dat", MACHINES[0], 1e8],
    ["dat", MACHINES.at(-1), 1e8],
    ["packed_dat", MACHINES[0], 1e8, "sampled"],
    ["packed_dat", MACHINES[0], 1e9],
  ]) {
    const trace = simulated(generator, machine, events, ...words);
    const [time] = race(firstRead(picture(trace)));
    const used = memory(firstRead(picture(trace)));
    const index = statSync(`${folder}/first/ccviz/${readdirSync(`${folder}/first/ccviz`)[0]}`).size;
    const label = [machine.label, ...words, `${figure(trace.megabytes)} MB`].join(", ");
    printRow(
      label,
      `${figure(events / 1e6)} million`,
      duration(time),
      used,
      `${figure(index / events)} bytes an event`,
    );
  }
}

export function foreign() {
  printHeading("Other formats", "trace", "command", "ccviz", "peer", "its time", "ccviz's memory");
  const sched = simulated("perf_sched", MACHINES[0], 4e6);
  const peers = [["timehist", "-s", "-M"], ["latency"]];
  const [ours, ...theirs] = race(legend(sched), ...peers.map((words) => ["perf", "sched", "-i", sched.name, ...words]));
  const used = memory(legend(sched));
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
    memory(legend(text)),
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
