// The selection that every view shares: a trace, a range of time and the picked threads.
import { clamp } from "./dom.js";
import { threadList, threadSet } from "./query.js";
import { hasDetail } from "./report_parts.js";
import { nearestHeld } from "./report_summaries.js";
import { state, update } from "./state.js";
import { isDark } from "./theme.js";
import { canZoom, range, traceIndex, wholeLength } from "./traces.js";

/** @import {Query, Span} from "./types.js" */

export { canZoom, range, trace, traceIndex, traces, wholeLength } from "./traces.js";

const SHORTEST_NS = 5000; // a column is never under a nanosecond

export const rangeLength = () => range().end - range().start;

/** A range's ends are multiples of this, so that its few digits say it exactly. @param {number} length */
const unitOf = (length) => 10 ** clamp(Math.floor(Math.log10(length)) - 3, 0, 9);

/** As --zoom takes it. The trace's end is rounded up, which selects nothing more. @param {Span} span */
export function rangeText({ start, end }) {
  let unit = unitOf(end - start);
  const isOpen = end >= wholeLength();
  while (start % unit || (!isOpen && end % unit)) unit /= 10;
  const decimals = 9 - Math.round(Math.log10(unit));
  const text = (/** @type {number} */ ns) => {
    const fraction = String(ns % 1e9)
      .padStart(9, "0")
      .slice(0, decimals);
    return `${Math.floor(ns / 1e9)}${fraction && "."}${fraction}`;
  };
  return `${text(start)}-${text(Math.ceil(end / unit) * unit)}s`;
}

/** Within the trace, and with round ends. @type {(start: number, length: number) => Span} */
export function roundRange(start, length) {
  const wanted = Math.max(length, SHORTEST_NS);
  if (wanted >= wholeLength()) return { start: 0, end: wholeLength() };
  const unit = unitOf(wanted);
  const kept = Math.round(wanted / unit) * unit;
  const from = Math.round(clamp(start / unit, 0, Math.ceil(Math.max(wholeLength() - kept, 0) / unit))) * unit;
  return { start: from, end: Math.min(from + kept, wholeLength()) };
}

/**
 * @param {number} start
 * @param {number} length
 * @param {boolean} [gesture]
 * @param {(range: Span) => boolean} [allowed] which of a report's summaries may stand in for it
 */
export function setRange(start, length, gesture = false, allowed) {
  if (!canZoom()) return;
  const wanted = roundRange(start, length);
  update((hasDetail(wanted) ? wanted : nearestHeld(wanted, allowed)) ?? {}, { gesture });
}

export const resetRange = () => setRange(0, wholeLength());

/**
 * @param {number} factor of the range's length
 * @param {number} about the place that stays still, from 0 at the left to 1 at the right
 */
export function zoom(factor, about = 0.5) {
  const length = Math.max(rangeLength() * factor, SHORTEST_NS);
  const goesThatWay = (/** @type {Span} */ { start, end }) => (end - start - rangeLength()) * (factor - 1) > 0;
  setRange(range().start + (rangeLength() - length) * about, length, true, goesThatWay);
}

/** @param {number} share of the range's length */
export function pan(share) {
  const goesThatWay = (/** @type {Span} */ { start }) => (start - range().start) * share > 0;
  setRange(range().start + rangeLength() * share, rangeLength(), true, goesThatWay);
}

/** From 0 for the whole trace to 1 for the shortest range. */
export const zoomLevel = () => Math.log(wholeLength() / rangeLength()) / Math.log(wholeLength() / SHORTEST_NS) || 0;

/** @param {number} level */
export const setZoomLevel = (level) => zoom((wholeLength() * (SHORTEST_NS / wholeLength()) ** level) / rangeLength());

let parsed = { text: "", threads: threadSet("") };

/** @returns {ReadonlySet<number>} */
export function picked() {
  if (parsed.text !== state.threads) parsed = { text: state.threads, threads: threadSet(state.threads) };
  return parsed.threads;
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
