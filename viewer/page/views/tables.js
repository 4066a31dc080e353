// Any view of the table of views, with no code of its own: what it concludes, its tables, and its flags.
import { inPageWords } from "../core/advice.js";
import { fill, h, withCode } from "../core/dom.js";
import { state, watch } from "../core/state.js";
import { catalog } from "../core/traces.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { choices } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { cellLink } from "./links.js";
import { belowTimeline, listing, showTable, sortBy } from "./view.js";

/** @import {Query, Table} from "../core/types.js" */
/** @import {View} from "./view.js" */
/** @import {TableOptions} from "../widgets/table.js" */

/** @param {string} view */
export const titleOf = (view) => catalog.find(({ name }) => name === view)?.title ?? view;

/** Its sentences, and its single figures. @type {(element: HTMLElement, table: Table) => void} */
function showFindings(element, { closing, headlines }) {
  const figures = headlines.filter(([title]) => title !== "Range" && title !== "Cores");
  fill(
    element,
    ...closing.filter(Boolean).map((text) => h("p", {}, ...withCode(inPageWords(text)))),
    figures.length > 0 &&
      h("dl", {}, ...figures.map(([title, text]) => h("div", {}, h("dt", {}, title), h("dd", {}, text)))),
  );
}

/**
 * @param {string} view
 * @param {() => Query | null} query
 * @param {Partial<TableOptions>} [options]
 * @returns {{findings: HTMLElement, tables: HTMLElement}}
 */
export function resultParts(view, query, options = {}) {
  const [findings, holder] = [h("div", { class: "findings" }), h("div", { class: "holder" })];
  const heading = h("div", { class: "heading" }, h("h2", {}, titleOf(view)));
  const columns = columnChooser(
    () => `${view} ${state.table}`,
    () => table,
  );
  /** @type {TableWidget} */
  let table;

  /** @param {Table} answer */
  function loaded(answer) {
    showFindings(findings, answer);
    // The first table is the one with no name in the address.
    const tabs = answer.tables.map(({ key, title }, i) => ({
      key: i ? key : "",
      title: title || key.replace(/^./, (letter) => letter.toUpperCase()).replaceAll("_", " "),
    }));
    if (heading.dataset.tabs === JSON.stringify(tabs)) return;
    heading.dataset.tabs = JSON.stringify(tabs);
    const current = () => tabs.find(({ key }) => key === state.table)?.key ?? "";
    fill(heading, tabs.length > 1 ? choices("Table", tabs, current, showTable) : h("h2", {}, titleOf(view)));
  }

  watch(holder, () => {
    if (holder.dataset.table === state.table) return;
    holder.dataset.table = state.table;
    table = new TableWidget({
      label: titleOf(view),
      empty: () => (state.search ? "No row matches the search." : "There is nothing to list in this selection."),
      query,
      sortBy,
      shows: columns.shows,
      link: cellLink,
      ...options,
      loaded: (answer, asked) => (loaded(answer), options.loaded?.(answer, asked)),
    });
    fill(holder, table.element);
  });
  return { findings, tables: panel(heading, holder, ...flagControls(view), columns.button) };
}

/** @type {(view: string) => Query} */
export const tableQuery = (view) => ({ ...listing(view), table: state.table, unfold: true });

/** @type {(key: string) => View} */
export function tableView(key) {
  function build() {
    const { findings, tables } = resultParts(key, () => tableQuery(key));
    const body = h("div", { class: "result" }, findings, tables);
    return catalog.find(({ name }) => name === key)?.needs.includes("whole_trace") ? body : belowTimeline(body);
  }
  return { key, build, saves: () => ({ ...tableQuery(key), shown: shownColumns() }), lists: "rows" };
}
