// What a view is, and the parts that several are made of.
import { Timeline } from "../chart/timeline.js";
import { h } from "../core/dom.js";
import { isReport } from "../core/report.js";
import { pick, picked, pickOne, selection, trace, traces } from "../core/selection.js";
import { state, update } from "../core/state.js";
import { TableWidget } from "../widgets/table.js";

/** @import {State} from "../core/state.js" */
/** @import {Query} from "../core/types.js" */
/** @import {TableOptions} from "../widgets/table.js" */

/**
 * @typedef {object} View
 * @property {string} key in the address
 * @property {string} title
 * @property {() => HTMLElement} build
 * @property {() => Query} saves what to ask for when it is saved
 * @property {() => string} [variant] it is built anew when this changes
 * @property {"threads" | "functions"} [lists] what the search box finds in it
 * @property {boolean} [folds] Just My Code applies
 */

/** A view's table, order and root do not carry over to the next. @type {(view: string, changes?: Partial<State>) => void} */
export const goTo = (view, changes) => update({ view, table: "", sort: "", root: 0, search: "", ...changes });

/** @param {string} sort */
export const sortBy = (sort) => update({ sort });

/** The selection, with the user's order and search. @type {(view: string) => Query} */
export const listing = (view) => ({ ...selection(), view, sort: state.sort, search: state.search });

/** Rows that pick threads. It lists them all, whichever are picked. @type {(view: string, options: Partial<TableOptions>) => TableWidget} */
export const threadTable = (view, options) =>
  new TableWidget({
    label: "Threads",
    empty: "No thread ran in this range, or none matches the search.",
    query: () => ({ ...listing(view), threads: "" }),
    sortBy,
    isSelected: ({ id }) => picked().has(id ?? -1),
    select: ({ id }, keys) => pickOne(id ?? -1, keys.ctrlKey || keys.metaKey),
    selectMany: (ids, keys) => pick(keys.ctrlKey || keys.metaKey ? [...picked(), ...ids] : ids),
    ...options,
  });

/** A view of samples, below a strip of the timeline to drag a range on. @type {(body: HTMLElement, height?: number) => HTMLElement} */
export function belowTimeline(body, utilizationHeight = 36) {
  const strip =
    trace().has_times &&
    new Timeline({ label: "CPU utilization", utilizationHeight, fit: true, query: () => ({ view: "summary" }) });
  return h("div", { class: "below-timeline" }, strip && strip.element, body);
}

/** The keys of the views that there is something to show in, in the order of their tabs. */
export function viewsOnOffer() {
  const scheduler = trace().has_switches ? ["cores", "threads"] : [];
  const profile = isReport
    ? ["calltree", "functions", "flame"]
    : ["calltree", "callers", "functions", "modules", "flame"];
  return [...(traces.length > 1 ? ["compare"] : []), ...scheduler, "summary", ...profile];
}

/** The key of the view on show: the first, unless the address names another that is on offer. */
export const shownView = () => ([...viewsOnOffer(), "source"].includes(state.view) ? state.view : viewsOnOffer()[0]);
