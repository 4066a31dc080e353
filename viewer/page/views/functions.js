// The flat lists of a profile: Functions, and Modules with their functions.
import { h } from "../core/dom.js";
import { isReport } from "../core/report.js";
import { columnChooser } from "../widgets/column_chooser.js";
import { panel } from "../widgets/panels.js";
import { Branches, functionTable } from "./function_rows.js";
import { belowTimeline, listing, sortBy } from "./view.js";

/** @import {TableWidget} from "../widgets/table.js" */
/** @import {View} from "./view.js" */

/** @type {(key: string, title: string, isTree: boolean) => View} */
function listView(key, title, isTree) {
  function build() {
    const branches = new Branches();
    const columns = columnChooser(key, () => table);
    /** @type {TableWidget} */
    const table = functionTable({
      label: title,
      query: () => ({ ...listing(key), ...branches.query() }),
      sortBy,
      shows: columns.shows,
      loaded: (answer, asked) => branches.loaded(answer, asked),
      toggle: isTree ? (row) => (branches.toggle(row.key), table.refresh()) : undefined,
    });
    const hint = `Click a function for its details${isReport ? "" : ", double-click for its source"}, right-click to find it elsewhere.`;
    return belowTimeline(panel(title, table.element, h("p", { class: "hint" }, hint), columns.button));
  }
  return { key, title, build, saves: () => ({ ...listing(key), unfold: true }), lists: "functions" };
}

export const functions = listView("functions", "Functions", false);
export const modules = listView("modules", "Modules", true);
