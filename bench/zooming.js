// How long the viewer's server takes over a zoom or a pan: the chart and the legend, one after the other.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { ccviz, duration, figure, folder, median, printHeading, printRow, quantile, run } from "./measure.js";
import { MACHINES, simulated } from "./traces.js";

const MOVES = 200;
const DEEPEST_ZOOM = 1000;

/** @param {string} address */
async function ask(address) {
  const [response] = await once(get(address), "response");
  assert.equal(response.statusCode, 200, address);
  await once(response.resume(), "end");
}

/**
 * The seconds of each move. The ranges are spread evenly over the zoom slider, and none comes twice.
 * @param {import("./traces.js").Trace} trace
 */
async function timeMoves(trace) {
  const span = JSON.parse(run([ccviz, "info", trace.name, "--format", "json"])).duration_ns;
  const server = spawn(ccviz, ["view", trace.name, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const address = String(await once(server.stdout, "data")).trim();
  const times = [];
  for (let move = 0; move < MOVES; move++) {
    const length = Math.floor(span / DEEPEST_ZOOM ** (move / MOVES));
    const start = Math.floor((span - length) * ((move * 0.618034) % 1));
    const range = `start=${start}&end=${start + length}`;
    const began = performance.now();
    await ask(`${address}api/tracks?view=cores&${range}&columns=1280&first=0&count=48`);
    await ask(`${address}api/table?view=legend&${range}&first=0&count=64`);
    times.push((performance.now() - began) / 1000);
  }
  server.kill();
  await once(server, "exit");
  return times;
}

export async function zoom() {
  printHeading(
    "A zoom or pan in the viewer: median, and 95th percentile",
    "trace.dat",
    "1 million events",
    "100 million events",
    "medians",
  );
  for (const machine of [MACHINES[0], MACHINES.at(-1)]) {
    const small = await timeMoves(simulated("dat", machine, 1e6));
    const large = await timeMoves(simulated("dat", machine, 1e8));
    const cells = [small, large].map((times) => `${duration(median(times))}, ${duration(quantile(times, 0.95))}`);
    printRow(machine.label, ...cells, `${figure(median(large) / median(small))}×`);
  }
}
