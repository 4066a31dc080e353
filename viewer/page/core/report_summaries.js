// A large trace's report has only finished answers for most of its time. This serves the page from those.
import { queryString } from "./query.js";
import { engineTable } from "./report_engine.js";
import { bytesOf, contents, jsonOf } from "./report_parts.js";

/** @import {Card, Chart, Flame, Query, Span, Table} from "./types.js" */

const MOST_ROWS = 65536;
const NEEDS_DETAIL =
  "that needs full detail, which this report has only in the ranges listed above; `ccviz view` has it everywhere";

/** @type {(a: Span, b: Span) => number} from 0 to 1 */
const likeness = (a, b) =>
  Math.max(Math.min(a.end, b.end) - Math.max(a.start, b.start), 0) /
  (Math.max(a.end, b.end) - Math.min(a.start, b.start));

/** The range most like the wanted one that the report can show, of those that `allowed` lets in. @type {(wanted: Span, allowed?: (range: Span) => boolean) => Span | undefined} */
export function nearestHeld(wanted, allowed = () => true) {
  const parts = contents.windows.map(({ start, end }) => ({
    start: Math.max(start, wanted.start),
    end: Math.min(end, wanted.end),
  }));
  const held = [...parts, ...contents.summaries].filter((range) => likeness(range, wanted) > 0 && allowed(range));
  const offCentre = (/** @type {Span} */ { start, end }) => Math.abs(start + end - wanted.start - wanted.end);
  return held.toSorted((a, b) => likeness(b, wanted) - likeness(a, wanted) || offCentre(a) - offCentre(b))[0];
}

/** @type {(query: Query) => Promise<Table>} */
async function table(query) {
  const result = await bytesOf("result", query);
  if (result) return engineTable(queryString(query), result);
  throw new Error((await jsonOf("table", query))?.unavailable ?? NEEDS_DETAIL);
}

/** The ids of a table's rows, searched and in order. @type {(query: Query) => Promise<(number | null)[]>} */
const idsOf = async (query) =>
  (await table({ ...query, root: 0, first: 0, count: MOST_ROWS, bare: true })).rows.map(({ id }) => id);

/** With no events at hand, the row of a thread or function says what is known of it. @type {(query: Query) => Promise<Card>} */
async function describe(query) {
  const id = Number(query.thread ?? query.function);
  const view = query.view === "cores" ? "legend" : query.view;
  const { columns, rows } = await table({ ...query, view, count: MOST_ROWS });
  const row = rows.find((each) => each.id === id);
  if (!row) return { title: "", lines: [] };
  const cells = columns.map((column, i) => ({ ...column, text: row.texts[i], value: row.values[i] }));
  const [name, ...rest] = cells.filter((cell) => !cell.detail && cell.kind !== "color");
  const color = cells.find((cell) => cell.kind === "color")?.value;
  return {
    title: name.text,
    color: color ? String(color) : undefined,
    lines: rest.map((cell) => [cell.title, cell.text]),
  };
}

/** Threads' lanes follow their table's order, and the search or the picks. @type {(chart: Chart, query: Query, picks: ReadonlySet<number>) => Promise<Chart>} */
async function inOrder(chart, query, picks) {
  if (query.view !== "threads") return chart;
  const ids = await idsOf({ ...query, search: picks.size ? "" : query.search });
  const wanted = ids.filter((id) => !picks.size || picks.has(id ?? -1));
  const lanes = wanted.flatMap((id) => chart.lanes.filter((lane) => lane.id === id));
  const note =
    lanes.length < wanted.length ? `This report draws ${lanes.length} of these ${wanted.length} threads` : chart.note;
  return { ...chart, lanes, note, total: lanes.length, arrows: [] };
}

/** @type {(flame: Flame, query: Query) => Promise<Flame>} */
async function searched(flame, query) {
  const found = new Set(query.search ? await idsOf({ ...query, view: "functions" }) : []);
  const widest = flame.frames
    .filter(({ id }) => id === query.find)
    .toSorted((a, b) => b.to - b.from - (a.to - a.from))[0];
  return {
    ...flame,
    found: widest?.key ?? null,
    frames: flame.frames.map((frame) => ({ ...frame, found: found.has(frame.id) })),
  };
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {ReadonlySet<number>} picks
 * @returns {Promise<any>}
 */
export async function askSummaries(route, query, picks) {
  if (Object.keys(query).some((key) => key.startsWith("--") && query[key])) throw new Error(NEEDS_DETAIL);
  if (route === "detail") return describe(query);
  if (route === "table" && picks.size && query.view !== "threads")
    throw new Error(`picking threads for ${NEEDS_DETAIL}`);
  if (route === "table") return table(query);
  const answer = await jsonOf(route, query);
  if (!answer || (route === "flame" && picks.size)) throw new Error(NEEDS_DETAIL);
  if (answer.unavailable) return answer;
  return route === "flame" ? searched(answer, query) : inOrder(answer, query, picks);
}
