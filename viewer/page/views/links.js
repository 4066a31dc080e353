// Where a cell leads: a thread to its states, a function to its callers, a time to that place in the trace.
import { threadList } from "../core/query.js";
import { canZoom, rangeLength, roundRange, trace } from "../core/selection.js";
import { state, update } from "../core/state.js";
import { goTo, shownView } from "./view.js";

/** @import {Column, Row, Span} from "../core/types.js" */
/** @import {MenuItem} from "../widgets/popup.js" */

const MOMENT_NS = 2e6; // what is shown around a time that has no length
const VIEWS_OF_TIME = ["cores", "threads", "why", "path"];

/** "max_at_ns" starts the stretch that "max_ns" measures; "start_ns" goes with "end_ns". @type {(columns: Column[], row: Row, index: number) => Span} */
function spanAt(columns, row, index) {
  const { key } = columns[index];
  const at = Number(row.values[index]);
  /** @type {(wanted: string, unit: string) => number | undefined} */
  function valueOf(wanted, unit) {
    const value = row.values[columns.findIndex((column) => column.key === wanted && column.unit === unit)];
    return typeof value === "number" ? value : undefined;
  }
  const [start, end] = [
    valueOf(key.replace("end", "start"), "time") ?? at,
    valueOf(key.replace("start", "end"), "time") ?? at,
  ];
  if (end > start) return { start, end };
  const lengths = key.includes("_at") ? [key.replace("_at", "")] : ["duration_ns", "length_ns", "time_ns"];
  return { start: at, end: at + (lengths.map((each) => valueOf(each, "duration")).find(Boolean) ?? 0) };
}

/** @type {(span: Span, thread: number | undefined) => void} */
function showTime({ start, end }, thread) {
  const length = end > start ? 1.5 * (end - start) : Math.min(MOMENT_NS, rangeLength());
  const changes = {
    ...roundRange((start + end - length) / 2, length),
    threads: thread ? threadList([thread]) : state.threads,
  };
  if (VIEWS_OF_TIME.includes(shownView()) || !trace().has_switches) update(changes);
  else goTo(thread ? "threads" : "cores", changes);
}

/**
 * @param {Column[]} columns
 * @param {Row} row
 * @param {number} index
 * @param {number} [own] the thread that the whole row is about, which a click picks anyway
 * @returns {MenuItem | undefined}
 */
export function cellLink(columns, row, index, own) {
  const link = row.links.find(({ column }) => column === index);
  const text = row.texts[index];
  if (columns[index].unit === "time" && row.values[index] !== null && canZoom()) {
    const thread = own ?? row.links.find((each) => each.thread)?.thread;
    const isAbout = own !== undefined || !VIEWS_OF_TIME.includes(shownView());
    return { label: `Go to ${text}`, run: () => showTime(spanAt(columns, row, index), isAbout ? thread : undefined) };
  }
  if (link?.thread && link.thread !== own && trace().has_switches)
    return { label: `Show ${text} in Threads`, run: () => goTo("threads", { threads: String(link.thread) }) };
  if (link?.function !== undefined && trace().has_samples)
    return { label: `Show ${text} in Caller/Callee`, run: () => goTo("callers", { function: link.function }) };
  return undefined;
}
