// What any row or frame of a function does: a click shows its details, a double click its source, and its menu
// leads to it in the other views.
import { ask } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { recall, remember } from "../core/memory.js";
import { selection } from "../core/selection.js";
import { amend, beginChoice, state, update, watch } from "../core/state.js";
import { button } from "../widgets/controls.js";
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

/** What a tree's keys depend on. */
export const treeShape = () => JSON.stringify([state.trace, state.external, flagQuery("calltree")]);

/** Back then returns to the row or frame that was left. @type {(id: number | null, node?: number) => void} */
export function openSource(id, node) {
  if (id === null) return;
  if (node) amend({ function: id, node });
  goTo("source", { function: id });
}

/** At its heaviest place. Just My Code goes off where it would hide the function. @type {(view: string, id: number) => Promise<void>} */
async function showIn(view, id) {
  const isLatest = beginChoice();
  const folds = !state.external && (view === "calltree" || view === "flame");
  const query = { ...selection(), view: "calltree", ...flagQuery("calltree"), external: 0, find: id, count: 0 };
  const tree = folds ? await ask("table", query).catch(() => undefined) : undefined; // the view reports a failure
  if (isLatest()) goTo(view, { function: id, external: tree?.found === null ? 1 : state.external, root: 0, node: 0 });
}

/** @type {(id: number | null, node?: number) => MenuItem[]} */
export function functionMenu(id, node) {
  if (id === null) return [];
  const items = Object.entries(destinations)
    .filter(([view]) => view !== state.view && viewsOnOffer().includes(view))
    .map(([view, title]) => ({ label: `View in ${title}`, run: () => showIn(view, id) }));
  return state.view === "source" ? items : [...items, { label: "View Source", run: () => openSource(id, node) }];
}

/** Says how many of the functions that the search finds are folded into [External Code]. */
export function hiddenMatches() {
  const probes = [h("span", { hidden: "" }), h("span", { hidden: "" })];
  const text = h("span");
  const element = h(
    "p",
    { class: "hidden-matches", role: "status" },
    text,
    button("Show Them", () => update({ external: 1, root: 0, node: 0 })),
    ...probes,
  );
  /** @type {({search: unknown, count: number} | undefined)[]} by `external` */
  const found = [];
  function show() {
    const [folded, all] = [0, 1].map((i) =>
      found[i]?.search === state.search && !state.external ? found[i]?.count : NaN,
    );
    const count = Number(all) - Number(folded);
    element.hidden = !(count > 0);
    fill(text, count > 0 && `Just My Code hides ${count} function${count === 1 ? " that matches" : "s that match"}.`);
  }
  probes.forEach((probe, external) => {
    const query = () => ({
      ...selection(),
      view: "calltree",
      ...flagQuery("calltree"),
      search: state.search,
      external,
    });
    const question = () => (state.search && !state.external ? query() : null);
    feed(
      probe,
      "table",
      question,
      ({ matches }, { search }) => ((found[external] = { search, count: matches }), show()),
    );
  });
  watch(element, show);
  return element;
}

/** @type {(options: Partial<TableOptions> & Pick<TableOptions, "label" | "query">) => TableWidget} */
export const functionTable = (options) =>
  new TableWidget({
    empty: () => (state.search ? "No function here matches the search." : "No sample falls in this selection."),
    usualSort: "total_cpu_percent:desc",
    isSelected: ({ id }) => id === state.function,
    select: ({ id }) => selectFunction(id),
    open: ({ id, key }) => openSource(id, state.view === "calltree" ? key : 0),
    menu: ({ id }) => functionMenu(id),
    ...options,
  });

/** For a table beside others, which has an order of its own. @type {(query: () => Query, options: Partial<TableOptions> & {label: string}) => TableWidget} */
export function smallFunctionTable(query, options) {
  let sort = recall(`order ${options.label}`, "");
  /** @type {TableWidget} */
  const table = functionTable({
    fit: true,
    query: () => ({ ...selection(), search: state.search, ...query(), ...(sort && { sort }) }),
    sortBy: (order) => (remember(`order ${options.label}`, (sort = order)), table.refresh()),
    ...options,
  });
  return table;
}

/** Which branches of a tree are open. A view starts by bringing the selected function into sight. */
export class Branches {
  /** @type {Query} what to ask just once: `find` a function, or the `hot` path from a row */
  once = state.function >= 0 ? { find: state.function } : {};

  /** @param {string} tree under which they are remembered */
  constructor(tree) {
    this.place = `open in ${tree}`;
    this.open = new Set(recall(this.place, /** @type {number[]} */ ([])));
    this.isNew = !this.open.size;
  }

  query() {
    return { open: [...this.open].sort((a, b) => a - b).join(), ...this.once };
  }

  /** @type {(key: number, isOpen: boolean) => void} */
  setOpen(key, isOpen) {
    if (isOpen) this.open.add(key);
    else this.open.delete(key);
    remember(this.place, [...this.open]);
  }

  /** @type {(table: Table, asked: Query) => void} */
  loaded(table, asked) {
    for (const key of table.opened) this.open.add(key);
    remember(this.place, [...this.open]);
    if (asked.find === this.once.find && asked.hot === this.once.hot) this.once = {};
  }
}
