// The Cores View: who ran on each core, and the legend.
import { Kind } from "../chart/stacks.js";
import { Timeline } from "../chart/timeline.js";
import { fill, h } from "../core/dom.js";
import { flagQuery, flagValue } from "../core/flags.js";
import { picked, pickOne } from "../core/selection.js";
import { state, watch } from "../core/state.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { choices } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel, split } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { threadTable } from "./thread_rows.js";
import { listing, showTable, sortBy } from "./view.js";

/** @import {Hit} from "../chart/timeline.js" */

const tables = [
  { key: "legend", title: "Legend" },
  { key: "distance", title: "Distance" },
  { key: "matrix", title: "Core to Core" },
  { key: "residency", title: "Residency" },
];

const tableShown = () => tables.find(({ key }) => key === state.table)?.key ?? "legend";
const isLegend = () => tableShown() === "legend" || tableShown() === "distance";
const isGrouped = () => isLegend() && Boolean(flagValue("by"));
const query = () => listing(tableShown(), isLegend() ? "cores" : "");

/** @param {Hit} hit */
export const describeSlice = ({ lane, band, where }) => ({
  ...where,
  view: "cores",
  core: lane.id,
  band: band?.kind,
  thread: band?.occupant,
});

/** @param {import("../widgets/table.js").TableOptions["shows"]} shows */
function buildTable(shows) {
  const empty = () => (state.search ? "No row matches the search." : "No thread ran in this range.");
  if (tableShown() === "matrix") return new TableWidget({ label: "Core to core", empty, heat: true, sortBy, query });
  if (tableShown() === "residency") return threadTable(query, { label: "Residency", heat: true });
  const options = { label: "Legend", usualSort: "cross_core_switches:desc", shows };
  return isGrouped() ? new TableWidget({ ...options, empty, sortBy, query }) : threadTable(query, options);
}

function build() {
  const chart = new Timeline({
    label: "Threads on each core over time",
    query: () => ({ view: "cores", ...(isLegend() && flagQuery("cores")) }),
    fit: true,
    stressed: picked,
    describe: describeSlice,
    clicked({ band }, event) {
      if (band?.occupant && band.kind >= Kind.THREAD) pickOne(band.occupant, event.ctrlKey || event.metaKey);
    },
  });
  const holder = h("div", { class: "holder" });
  const hint = h(
    "p",
    { class: "hint" },
    "Drag across the chart to zoom. Click a row to show only that thread; Ctrl and Shift add more.",
  );
  /** @type {TableWidget} */
  let table;
  const columns = columnChooser(tableShown, () => table);
  const controls = [...flagControls("cores"), columns.button];
  watch(holder, () => {
    hint.hidden = tableShown() === "matrix" || isGrouped();
    for (const control of controls) control.hidden = !isLegend();
    if (holder.dataset.table === `${tableShown()} ${isGrouped()}`) return;
    holder.dataset.table = `${tableShown()} ${isGrouped()}`;
    fill(holder, (table = buildTable(columns.shows)).element);
  });
  return split(chart.element, panel(choices("Table", tables, tableShown, showTable), holder, hint, ...controls));
}

/** @type {import("./view.js").View} */
export const cores = {
  key: "cores",
  build,
  saves: () => ({ ...query(), shown: shownColumns() }),
  words: () => (tableShown() === "legend" ? [] : [`--${tableShown()}`]),
  lists: "threads",
};
