// The selection that every view shares: a trace, a range of time and the picked threads.
import { ask } from "./api.js";
import { clamp } from "./dom.js";
import { isReport } from "./report.js";
import { state, update } from "./state.js";
import { isDark } from "./theme.js";

/** @import {Query, Span, Trace} from "./types.js" */

const SHORTEST_NS = 5000; // a column is never under a nanosecond

/** @type {Trace[]} */
export let traces = [];

export async function loadTraces() {
  ({ traces } = await ask("trace", {}));
}

export const traceIndex = () => Math.min(state.trace, traces.length - 1);
export const trace = () => traces[traceIndex()];
export const canZoom = () => !isReport && trace().has_times;

/** How far the time axis reaches. Two traces share one. */
export const wholeLength = () => Math.max(...traces.map((each) => each.end));

/** @returns {Span} */
export function range() {
  if (canZoom() && state.start >= 0 && state.end > state.start) return { start: state.start, end: state.end };
  const given = traces.map((each) => each.range);
  return { start: Math.min(...given.map(({ start }) => start)), end: Math.max(...given.map(({ end }) => end)) };
}

export const rangeLength = () => range().end - range().start;

/** @type {(start: number, length: number, gesture?: boolean) => void} */
export function setRange(start, length, gesture = false) {
  if (!canZoom()) return;
  const kept = Math.min(Math.max(Math.round(length), SHORTEST_NS), wholeLength());
  const from = clamp(Math.round(start), 0, wholeLength() - kept);
  update({ start: from, end: from + kept }, { gesture });
}

export const resetRange = () => setRange(0, wholeLength());

/**
 * @param {number} factor of the range's length
 * @param {number} about the place that stays still, from 0 at the left to 1 at the right
 */
export function zoom(factor, about = 0.5) {
  const length = Math.max(rangeLength() * factor, SHORTEST_NS);
  setRange(range().start + (rangeLength() - length) * about, length, true);
}

/** @param {number} share of the range's length */
export const pan = (share) => setRange(range().start + rangeLength() * share, rangeLength(), true);

/** From 0 for the whole trace to 1 for the shortest range. */
export const zoomLevel = () => Math.log(wholeLength() / rangeLength()) / Math.log(wholeLength() / SHORTEST_NS) || 0;

/** @param {number} level */
export const setZoomLevel = (level) => zoom((wholeLength() * (SHORTEST_NS / wholeLength()) ** level) / rangeLength());

const MOST_THREADS = 4_000_000;
let parsed = { text: "", threads: /** @type {Set<number>} */ (new Set()) };

/** @returns {ReadonlySet<number>} */
export function picked() {
  if (parsed.text !== state.threads) {
    parsed = { text: state.threads, threads: new Set() };
    for (const [, first, last = first] of state.threads.matchAll(/(\d+)(?:-(\d+))?/g))
      for (let id = Number(first); id <= Math.min(Number(last), MOST_THREADS); id++) parsed.threads.add(id);
  }
  return parsed.threads;
}

/** @param {Iterable<number>} threads */
export function threadList(threads) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const id of [...new Set(threads)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === id - 1) run[1] = id;
    else runs.push([id, id]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
}

/** @param {Iterable<number>} threads */
export const pick = (threads) => update({ threads: threadList(threads) });

/**
 * What a click on a thread does: it alone is picked, or none if it was the only one.
 * @param {number} thread
 * @param {boolean} adding toggles it and leaves the others
 */
export function pickOne(thread, adding) {
  const others = [...picked()].filter((each) => each !== thread);
  if (adding) pick(picked().has(thread) ? others : [...others, thread]);
  else pick(picked().has(thread) && !others.length ? [] : [thread]);
}

/** The selection as a query's parameters. @returns {Query} */
export const selection = () => ({ trace: traceIndex(), ...range(), threads: state.threads, dark: isDark() });
