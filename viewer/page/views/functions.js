// The flat lists of a profile: Functions, and Modules with their functions.
import { h } from "../core/dom.js";
import { traceIndex } from "../core/selection.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { Branches, functionTable } from "./function_rows.js";
import { belowTimeline, listing, sortBy } from "./view.js";

/** @import {TableWidget} from "../widgets/table.js" */
/** @import {View} from "./view.js" */

/** @type {(key: string, title: string, isTree: boolean) => View} */
function listView(key, title, isTree) {
  function build() {
    const branches = new Branches(`${key} ${traceIndex()}`);
    const columns = columnChooser(
      () => key,
      () => table,
    );
    /** @type {TableWidget} */
    const table = functionTable({
      label: title,
      query: () => ({ ...listing(key), ...branches.query() }),
      sortBy,
      shows: columns.shows,
      loaded: (answer, asked) => branches.loaded(answer, asked),
      toggle: isTree ? (row) => (branches.setOpen(row.key, !row.open), table.refresh()) : undefined,
    });
    const hint = "Click a function for its details, double-click for its source, right-click to find it elsewhere.";
    return belowTimeline(
      panel(title, table.element, h("p", { class: "hint" }, hint), ...flagControls(key), columns.button),
    );
  }
  return { key, build, saves: () => ({ ...listing(key), unfold: true, shown: shownColumns() }), lists: "functions" };
}

export const functions = listView("functions", "Functions", false);
export const modules = listView("modules", "Modules", true);
