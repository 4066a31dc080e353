// What any row or frame of a function does: a click shows its details, a double click its source, and its menu
// leads to it in the other views.
import { ask } from "../core/api.js";
import { isReport } from "../core/report.js";
import { selection } from "../core/selection.js";
import { state, update } from "../core/state.js";
import { TableWidget } from "../widgets/table.js";
import { goTo, viewsOnOffer } from "./view.js";

/** @import {Query, Table} from "../core/types.js" */
/** @import {MenuItem} from "../widgets/popup.js" */
/** @import {TableOptions} from "../widgets/table.js" */

const destinations = {
  calltree: "Call Tree",
  callers: "Caller/Callee",
  functions: "Functions",
  modules: "Modules",
  flame: "Flame Graph",
};

/** @param {number | null} id */
export const selectFunction = (id) => update({ function: id ?? -1 });

/** @param {number | null} id */
export function openSource(id) {
  if (id !== null && !isReport) goTo("source", { function: id });
}

/** Just My Code goes off where it would hide the function. @type {(view: string, id: number) => Promise<void>} */
async function showIn(view, id) {
  const folds = !state.external && (view === "calltree" || view === "flame");
  const query = { ...selection(), view: "calltree", external: 0, find: id, count: 0 };
  const tree = folds ? await ask("table", query).catch(() => undefined) : undefined; // the view reports a failure
  goTo(view, { function: id, external: tree?.found === null ? 1 : state.external });
}

/** @type {(id: number | null) => MenuItem[]} */
export function functionMenu(id) {
  if (id === null) return [];
  const items = Object.entries(destinations)
    .filter(([view]) => view !== state.view && viewsOnOffer().includes(view))
    .map(([view, title]) => ({ label: `View in ${title}`, run: () => showIn(view, id) }));
  return isReport || state.view === "source" ? items : [...items, { label: "View Source", run: () => openSource(id) }];
}

/** @type {(options: Partial<TableOptions> & Pick<TableOptions, "label" | "query">) => TableWidget} */
export const functionTable = (options) =>
  new TableWidget({
    empty: "No sample falls in this selection, or nothing matches the search.",
    usualSort: "total_cpu_percent:desc",
    isSelected: ({ id }) => id === state.function,
    select: ({ id }) => selectFunction(id),
    open: ({ id }) => openSource(id),
    menu: ({ id }) => functionMenu(id),
    ...options,
  });

/** For a table beside others, which has an order of its own. @type {(query: () => Query, options: Partial<TableOptions> & {label: string}) => TableWidget} */
export function smallFunctionTable(query, options) {
  let sort = "";
  /** @type {TableWidget} */
  const table = functionTable({
    fit: true,
    query: () => ({ ...selection(), search: state.search, sort, ...query() }),
    sortBy: (order) => ((sort = order), table.refresh()),
    ...options,
  });
  return table;
}

/** Which branches of a tree are open. A view starts by bringing the selected function into sight. */
export class Branches {
  /** @type {Set<number>} */
  open = new Set();
  /** @type {Query} what to ask just once: `find` a function, or the `hot` path from a row */
  once = state.function >= 0 ? { find: state.function } : {};

  query() {
    return { open: [...this.open].sort((a, b) => a - b).join(), ...this.once };
  }

  /** @param {number} key */
  toggle(key) {
    if (!this.open.delete(key)) this.open.add(key);
  }

  /** @type {(table: Table, asked: Query) => void} */
  loaded(table, asked) {
    for (const key of table.opened) this.open.add(key);
    if (asked.find === this.once.find && asked.hot === this.once.hot) this.once = {};
  }
}
