// How long the viewer's server takes over a zoom or a pan: the chart and the legend, one after the other.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { ccviz, duration, figure, folder, median, printHeading, printRow, quantile } from "./measure.js";
import { MACHINES, simulated } from "./traces.js";

const DEEPEST_ZOOM = 1000;

/** @typedef {{label: string, view: string, table: string, picks: string, moves: number}} Sight */

/** @type {Sight[]} */
const SIGHTS = [
  { label: "Cores View", view: "cores", table: "legend", picks: "", moves: 100 },
  { label: "Cores View, 3 threads picked", view: "cores", table: "legend", picks: "&threads=5-7", moves: 7 },
  { label: "Threads View", view: "threads", table: "threads", picks: "", moves: 3 },
];

/** @param {string} address */
async function ask(address) {
  const [response] = await once(get(address), "response");
  assert.equal(response.statusCode, 200, address);
  await once(response.resume(), "end");
}

/**
 * The seconds of each move. The ranges are spread evenly over the zoom slider, and none comes twice.
 * @param {import("./traces.js").Trace} trace
 * @param {Sight} sight
 */
async function timeMoves(trace, { view, table, picks, moves }) {
  const span = trace.span_ns;
  const server = spawn(ccviz, ["view", trace.name, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const address = String(await once(server.stdout, "data")).trim();
  const times = [];
  for (let move = 0; move < moves; move++) {
    const length = Math.floor(span / DEEPEST_ZOOM ** (move / moves));
    const start = Math.floor((span - length) * ((move * 0.618034) % 1));
    const range = `start=${start}&end=${start + length}${picks}`;
    const began = performance.now();
    await ask(`${address}api/tracks?view=${view}&${range}&columns=1280&first=0&count=48`);
    await ask(`${address}api/table?view=${table}&${range}&first=0&count=64`);
    times.push((performance.now() - began) / 1000);
  }
  server.kill();
  await once(server, "exit");
  return times;
}

export async function zoom() {
  printHeading(
    "A zoom or pan in the viewer: median, and 95th percentile",
    "8 cores, 100 threads",
    "1 million events",
    "100 million events",
    "medians",
  );
  for (const sight of SIGHTS) {
    const small = await timeMoves(simulated("dat", MACHINES[0], 1e6), sight);
    const large = await timeMoves(simulated("dat", MACHINES[0], 1e8), sight);
    const cells = [small, large].map((times) => `${duration(median(times))}, ${duration(quantile(times, 0.95))}`);
    printRow(sight.label, ...cells, `${figure(median(large) / median(small))}×`);
  }
}
