// A report is this page with its answers inside it. They are for one range; this orders and filters them.
import { windowOn } from "./report_table.js";

/** @import {Card, Chart, Query, Table} from "./types.js" */
/** @typedef {{route: string, query: string, answer: any}} Stored */

const packed = document.getElementById("answers")?.textContent;
export const isReport = Boolean(packed);

/** @type {Promise<Stored[]> | undefined} */
let stored;

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

function unpack() {
  const plain = new Blob([fromBase64(packed ?? "")]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(plain).json();
}

/** The first answer whose own parameters all agree. @type {(route: string, query: Query) => Promise<any>} */
async function find(route, query) {
  const agrees = (/** @type {string[]} */ [key, value]) => query[key] === value || Number(query[key]) === Number(value);
  /** @type {Stored[]} */
  const answers = await (stored ??= unpack());
  const found = answers.find((each) => each.route === route && [...new URLSearchParams(each.query)].every(agrees));
  return found?.answer ?? { unavailable: "a report does not hold this; open the trace with ccviz view" };
}

/** With no trace at hand, the row of a thread or function says what is known of it. @type {(query: Query) => Promise<Card>} */
async function describe(query) {
  const view = query.view === "cores" ? "legend" : query.view;
  /** @type {Table} */
  const { columns, rows } = await find("table", { ...query, view });
  const row = rows?.find(({ id }) => id === (query.thread ?? query.function));
  if (!row) return { title: query.thread ? "A thread that this report does not list" : "", lines: [] };
  const cells = columns.map((column, i) => ({ ...column, text: row.texts[i], value: row.values[i] }));
  const [name, ...rest] = cells.filter((cell) => !cell.detail && cell.kind !== "color");
  const color = cells.find((cell) => cell.kind === "color")?.value;
  return {
    title: name.text,
    color: color ? String(color) : undefined,
    lines: rest.map((cell) => [cell.title, cell.text]),
  };
}

/** @type {(chart: Chart, query: Query) => Chart} */
function lanesOf(chart, { view, threads }) {
  const runs = String(threads ?? "")
    .split(",")
    .map((run) => run.split("-").map(Number));
  const isPicked = (/** @type {number} */ id) => runs.some(([first, last = first]) => id >= first && id <= last);
  const lanes = view === "threads" && threads ? chart.lanes.filter(({ id }) => isPicked(id)) : chart.lanes;
  const note =
    chart.lanes.length < chart.total
      ? `This report draws the first ${chart.lanes.length} of ${chart.total}`
      : chart.note;
  return { ...chart, lanes, note, total: lanes.length };
}

/** @type {(route: string, query: Query) => Promise<any>} */
export async function askReport(route, query) {
  if (route === "detail") return describe(query);
  const answer = await find(route, query);
  if (answer.unavailable) return answer;
  return route === "table" ? windowOn(answer, query) : route === "chart" ? lanesOf(answer, query) : answer;
}
