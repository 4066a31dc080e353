// Listing every event beside trace-cmd, and what events that it does not need cost `cores`.
import assert from "node:assert/strict";
import { beside, ccviz, duration, figure, peakMegabytes, printHeading, printRow, race, run } from "./measure.js";
import { MACHINES, generate, simulated } from "./traces.js";

const SWITCHES = 2e6;

/** With no index, as for a trace seen for the first time. @param {...string} words */
const afresh = (...words) => ["env", "CCVIZ_CACHE=off", ccviz, ...words];

function listing() {
  printHeading("Printing 10 million events", "format", "`ccviz events`", "`trace-cmd report`", "ccviz's memory");
  const { name, events: total } = simulated("dat", MACHINES[0], 1e7);
  const { kinds } = JSON.parse(run([ccviz, "events", name, "--count", "--format", "json"]));
  assert.equal(
    kinds.reduce((sum, kind) => sum + kind.count, 0),
    total,
  );
  const formats = ["table", "json"];
  const commands = formats.map((format) => afresh("events", name, "--format", format));
  const [theirs, ...ours] = race(["trace-cmd", "report", name], ...commands);
  formats.forEach((format, index) =>
    printRow(
      format,
      duration(ours[index]),
      `${duration(theirs)}: ${beside(ours[index], theirs)}`,
      `${figure(peakMegabytes(commands[index]))} MB`,
    ),
  );
}

function passingOver() {
  printHeading("`cores` on 2 million switches", "alone", "with four other events for each", "ratio");
  const commands = [0, 4].map((others) => {
    const name = `interrupted-${others}.dat`;
    generate(name, "interrupted_dat", MACHINES[0].cores, MACHINES[0].threads, SWITCHES, others);
    return afresh("cores", name, "--format", "json");
  });
  const [plain, interrupted] = commands.map((command) => JSON.parse(run(command)).threads);
  assert.deepEqual(interrupted, plain);
  const times = race(...commands);
  printRow(...times.map(duration), `${figure(times[1] / times[0])}×`);
}

export function events() {
  listing();
  passingOver();
}
