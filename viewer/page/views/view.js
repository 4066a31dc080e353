// What a view is, which one is on show, and the parts that several are made of.
import { Timeline } from "../chart/timeline.js";
import { h } from "../core/dom.js";
import { flagQuery } from "../core/flags.js";
import { recall, remember } from "../core/memory.js";
import { selection, trace, traces } from "../core/selection.js";
import { state, update } from "../core/state.js";
import { catalog } from "../core/traces.js";

/** @import {State} from "../core/state.js" */
/** @import {Query} from "../core/types.js" */

/**
 * The page's side of a row in the table of views. A view with none gets views/tables.js.
 * @typedef {object} View
 * @property {string} key its name in that table, and in the address
 * @property {() => HTMLElement} build
 * @property {() => Query} saves what to ask for when it is saved
 * @property {() => string[]} [words] what its command needs, beyond the selection, flags and order
 * @property {() => string} [variant] it is built anew when this changes
 * @property {"threads" | "functions" | "rows"} [lists] what the search box finds in it
 * @property {boolean} [folds] Just My Code applies
 */

/** The views that have a place, in the table's order. One that the trace has no data for stays, and says so. */
export const viewsOnOffer = () =>
  catalog.filter(({ needs }) => traces.length > 1 || !needs.includes("two_traces")).map(({ name }) => name);

/** The first of a link that names none. */
export const usualView = () => (traces.length > 1 ? "compare" : trace().has_switches ? "cores" : "summary");

export const shownView = () => (viewsOnOffer().includes(state.view) ? state.view : usualView());

/** Each view keeps its own table, order and root for when the user comes back. @type {(view: string, changes?: Partial<State>) => void} */
export function goTo(view, changes) {
  const { table, sort, root, node } = state;
  const place = (/** @type {string} */ name) => `left ${name} ${state.trace}`;
  remember(place(shownView()), { table, sort, root, node });
  const left = recall(place(view), { table: "", sort: "", root: 0, node: 0 });
  const isOtherTable = changes?.table !== undefined && changes.table !== left.table;
  update({ view, ...left, ...(isOtherTable && { sort: "" }), search: "", ...changes });
}

/** @param {string} sort */
export const sortBy = (sort) => update({ sort });

/** Each of a view's tables keeps its own order too. @param {string} table */
export function showTable(table) {
  remember(`order ${shownView()} ${state.table}`, state.sort);
  update({ table, sort: recall(`order ${shownView()} ${table}`, "") });
}

/** The selection, with the user's order, search and flags. @type {(view: string, flagsOf?: string) => Query} */
export const listing = (view, flagsOf = view) => ({
  ...selection(),
  view,
  sort: state.sort,
  search: state.search,
  ...flagQuery(flagsOf),
});

/** A view below a strip of the timeline to drag a range on. @type {(body: HTMLElement, height?: number) => HTMLElement} */
export function belowTimeline(body, utilizationHeight = 36) {
  const strip =
    trace().has_times &&
    new Timeline({ label: "CPU utilization", utilizationHeight, fit: true, query: () => ({ view: "summary" }) });
  return h("div", { class: "below-timeline" }, strip && strip.element, body);
}
