// How long the viewer's server takes over a zoom or a pan. As the page does, it asks for chart and table at once.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { ccviz, duration, figure, folder, median, printHeading, printRow, quantile } from "./measure.js";
import { MACHINES, simulated } from "./traces.js";

const DEEPEST_ZOOM = 1000;
const MOST_MOVES = 63;
const FEWEST_MOVES = 7;
const ENOUGH_SECONDS = 20; // of later moves

/** @typedef {{label: string, view: string, table: string, lanes: number, picks: string}} Sight */
/** @typedef {{chart: number, both: number}} Move  seconds until the chart has come, and until the table has too */

/** @type {Sight[]} */
const SIGHTS = [
  { label: "Cores View", view: "cores", table: "legend", lanes: 48, picks: "" },
  { label: "Cores View, 3 threads picked", view: "cores", table: "legend", lanes: 48, picks: "5-7" },
  { label: "Threads View", view: "threads", table: "threads", lanes: 24, picks: "" },
  { label: "Threads View, 3 threads picked", view: "threads", table: "threads", lanes: 24, picks: "5-7" },
];

/** Gives when the answer had come. @param {string} address */
async function ask(address) {
  const response = await fetch(address);
  const body = Buffer.from(await response.arrayBuffer());
  const came = performance.now();
  assert.ok(response.ok && !body.includes('"unavailable"'), address);
  return came;
}

/** @type {(address: string, sight: Sight, start: number, length: number) => Promise<Move>} */
async function move(address, { view, table, lanes, picks }, start, length) {
  const range = `start=${start}&end=${start + length}`;
  const began = performance.now();
  const [chart, rows] = await Promise.all([
    ask(`${address}api/tracks?view=${view}&${range}&threads=${picks}&columns=1280&first=0&count=${lanes}`),
    ask(`${address}api/table?view=${table}&${range}&also=${picks}&first=0&count=40`),
  ]);
  return { chart: (chart - began) / 1000, both: (Math.max(chart, rows) - began) / 1000 };
}

/** 1/2, 1/4, 3/4, 1/8…: however many are taken, they are spread evenly. @param {number} index from 1 */
const spread = (index) => [...index.toString(2)].reduce((share, bit) => (share + Number(bit)) / 2, 0);

/**
 * The first move is to the whole trace, as soon as the server is up. The later ones wait until its work in the
 * background is done. Their ranges are spread evenly over the zoom slider, and none comes twice.
 * @param {import("./traces.js").Trace} trace
 * @param {Sight} sight
 * @param {number} most later moves
 */
async function timeMoves({ name, span_ns: span }, sight, most) {
  const server = spawn(ccviz, ["view", name, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const address = String(await once(server.stdout, "data")).trim();
    const first = await move(address, sight, 0, span);
    while (!(await (await fetch(`${address}api/progress`)).json()).overviews_made) await sleep(100);
    const later = [];
    const deadline = performance.now() + 1000 * ENOUGH_SECONDS;
    for (let index = 1; index <= most && (index <= FEWEST_MOVES || performance.now() < deadline); index++) {
      const length = Math.floor(span / DEEPEST_ZOOM ** spread(index));
      later.push(await move(address, sight, Math.floor((span - length) * ((index * 0.618034) % 1)), length));
    }
    return { first, later };
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

export async function zoom() {
  const [small, large] = [1e6, 1e8].map((events) => simulated("dat", MACHINES[0], events));
  printHeading(
    "A zoom or pan in the viewer, on 8 cores with 100 threads. Later moves: median, and 95th percentile",
    ...["view", "until", "first move, 1 million events", "100 million"],
    ...["later moves, 1 million", "100 million", "medians"],
  );
  for (const sight of SIGHTS) {
    const ofLarge = await timeMoves(large, sight, MOST_MOVES);
    const sizes = [await timeMoves(small, sight, ofLarge.later.length), ofLarge];
    for (const until of /** @type {const} */ (["chart", "both"])) {
      const later = sizes.map((moves) => moves.later.map((each) => each[until]));
      printRow(
        sight.label,
        until === "chart" ? "the chart" : "chart and table",
        ...sizes.map(({ first }) => duration(first[until])),
        ...later.map((times) => `${duration(median(times))}, ${duration(quantile(times, 0.95))}`),
        `${figure(median(later[1]) / median(later[0]))}×`,
      );
    }
  }
}
