// Tables whose rows pick threads. They list every thread, whichever are picked, and keep a picked one in sight.
import { h } from "../core/dom.js";
import { pick, picked, pickOne } from "../core/selection.js";
import { state } from "../core/state.js";
import { TableWidget } from "../widgets/table.js";
import { cellLink } from "./links.js";
import { goTo, shownView, sortBy, viewsOnOffer } from "./view.js";

/** @import {Query} from "../core/types.js" */
/** @import {TableOptions} from "../widgets/table.js" */

const destinations = {
  why: "Why It Waited",
  threads: "View in Threads",
  cores: "View in Cores",
  calltree: "View in Call Tree",
};

/** @param {number | null} id */
const threadMenu = (id) =>
  Object.entries(destinations)
    .filter(([view]) => view !== shownView() && viewsOnOffer().includes(view))
    .map(([view, label]) => ({ label, run: () => goTo(view, { threads: String(id) }) }));

/** @type {(query: () => Query, options: Partial<TableOptions>) => TableWidget} */
export function threadTable(query, options) {
  const absent = h("p", { class: "hint absent", role: "status" });
  let revealed = ""; // the picks that have been brought into sight, or were made here
  let asked = ""; // and the rows among which they were
  const rows = () => JSON.stringify([query().start, query().end, query().search]);
  const pickHere = (/** @type {() => void} */ change) => {
    change();
    revealed = state.threads;
    table.refresh();
  };
  /** @type {TableWidget} */
  const table = new TableWidget({
    label: "Threads",
    empty: () => (query().search ? "No thread's name or id matches the search." : "No thread ran in this range."),
    query() {
      const isNew = picked().size && (revealed !== state.threads || asked !== rows());
      return { ...query(), threads: "", also: state.threads, find: isNew ? [...picked()][0] : undefined };
    },
    sortBy,
    isSelected: ({ id }) => picked().has(id ?? -1),
    select: ({ id }, keys) => pickHere(() => pickOne(id ?? -1, keys.ctrlKey || keys.metaKey)),
    selectMany: (ids, keys) => pickHere(() => pick(keys.ctrlKey || keys.metaKey ? [...picked(), ...ids] : ids)),
    menu: ({ id }) => threadMenu(id),
    link: (columns, row, index) => cellLink(columns, row, index, row.id ?? undefined),
    loaded({ found }, { find, search }) {
      if (find !== undefined || !picked().size) {
        const why = search ? "does not match the search" : "did not run in this range";
        absent.textContent = picked().size && found === null ? `A picked thread has no row: it ${why}.` : "";
      }
      [revealed, asked] = [state.threads, rows()];
    },
    ...options,
  });
  table.element.append(absent);
  return table;
}
