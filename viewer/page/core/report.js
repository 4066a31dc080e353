// A report is this page with its answers inside it. They are for one range; this orders and filters them.
import { fromBase64 } from "./base64.js";
import { windowOn } from "./report_table.js";

/** @import {Card, Chart, Track, Query, Table} from "./types.js" */
/** @typedef {{route: string, query: string, text: string, answer?: Promise<any>}} Stored */

const packed = document.getElementById("answers")?.textContent;
export const isReport = Boolean(packed);

/** @type {Stored[]} */
const stored = (packed ?? "").split("\n").map((line) => {
  const [route, query, text] = line.split(" ");
  return { route, query, text };
});

/** @param {string} text */
function unpack(text) {
  const plain = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(plain).json();
}

/** The first answer whose own parameters all agree. @type {(route: string, query: Query) => Promise<any>} */
async function find(route, query) {
  const agrees = (/** @type {string[]} */ [key, value]) => query[key] === value || Number(query[key]) === Number(value);
  const found = stored.find((each) => each.route === route && [...new URLSearchParams(each.query)].every(agrees));
  if (!found) return { unavailable: "this report does not hold that; open the trace with ccviz view" };
  return (found.answer ??= unpack(found.text));
}

/** With no trace at hand, the row of a thread or function says what is known of it. @type {(query: Query) => Promise<Card>} */
async function describe(query) {
  const view = query.view === "cores" ? "legend" : query.view;
  /** @type {Table} */
  const { columns, rows } = await find("table", { ...query, view });
  const row = rows?.find(({ id }) => id === (query.thread ?? query.function));
  if (query.thread === 0) return { title: "Several threads", lines: [] };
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
function lanesOf(chart, { view, threads, search }) {
  const runs = String(threads ?? "")
    .split(",")
    .map((run) => run.split("-").map(Number));
  const isPicked = (/** @type {number} */ id) => runs.some(([first, last = first]) => id >= first && id <= last);
  const isListed = (/** @type {Track} */ { id, label, note }) =>
    (!threads || isPicked(id)) && `${label} ${note}`.toLowerCase().includes(String(search).toLowerCase());
  const lanes = view === "threads" ? chart.lanes.filter(isListed) : chart.lanes;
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
  return route === "table" ? windowOn(answer, query) : route === "tracks" ? lanesOf(answer, query) : answer;
}
