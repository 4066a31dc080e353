// What the server has open: its traces, the table of views, and the range that the page shows of them.
import { hasDetail } from "./report_parts.js";
import { nearestHeld } from "./report_summaries.js";
import { state } from "./state.js";

/** @import {Answers, Span, Trace, ViewFacts} from "./types.js" */

/** @type {Trace[]} */
export let traces = [];

/** The command line's flags that chose what is read and listed. @type {[string, string][]} */
export let givenFlags = [];

/** @type {ViewFacts[]} */
export let catalog = [];

/** @type {(opened: Answers["trace"], views: Answers["views"]) => void} */
export function takeTraces(opened, views) {
  ({ traces, given: givenFlags } = opened);
  catalog = views.views;
}

export const traceIndex = () => Math.min(state.trace, traces.length - 1);
export const trace = () => traces[traceIndex()];
export const canZoom = () => Boolean(trace()?.has_times);

/** How far the time axis reaches. Two traces share one. */
export const wholeLength = () => Math.max(...traces.map((each) => each.end));

/** @returns {Span} */
export function range() {
  const ranges = traces.map((each) => each.range);
  const given = {
    start: Math.min(...ranges.map(({ start }) => start)),
    end: Math.max(...ranges.map(({ end }) => end)),
  };
  if (!canZoom() || state.start < 0 || state.end <= state.start) return given;
  const asked = { start: state.start, end: state.end };
  return hasDetail(asked) ? asked : (nearestHeld(asked) ?? given);
}
