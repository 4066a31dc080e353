// The Cores View: who ran on each core, and the legend.
import { Kind } from "../chart/stacks.js";
import { Timeline } from "../chart/timeline.js";
import { fill, h } from "../core/dom.js";
import { isReport } from "../core/report.js";
import { picked, pickOne } from "../core/selection.js";
import { state, update, watch } from "../core/state.js";
import { choices } from "../widgets/controls.js";
import { panel, split } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { listing, sortBy, threadTable } from "./view.js";

/** @import {Hit} from "../chart/timeline.js" */

const tables = [
  { key: "legend", title: "Legend" },
  { key: "distance", title: "Distance" },
  { key: "matrix", title: "Core to Core" },
  { key: "residency", title: "Residency" },
];

const tableShown = () => tables.find(({ key }) => key === state.table)?.key ?? "legend";

/** @param {Hit} hit */
export const describeSlice = ({ lane, band, where }) => ({
  ...where,
  view: "cores",
  core: lane.id,
  band: band?.kind,
  thread: isReport && band && band.kind < Kind.THREAD ? undefined : band?.occupant, // a report knows only threads
});

/** @param {string} view */
function buildTable(view) {
  if (view === "matrix")
    return new TableWidget({
      label: "Core to core",
      empty: "No core matches the search.",
      heat: true,
      sortBy,
      query: () => listing(view),
    });
  return threadTable(
    view,
    view === "residency"
      ? { label: "Residency", heat: true }
      : { label: "Legend", usualSort: "cross_core_switches:desc" },
  );
}

function build() {
  const chart = new Timeline({
    label: "Threads on each core over time",
    query: () => ({ view: "cores" }),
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
    !isReport && "Drag across the chart to zoom. ",
    "Click a row to show only that thread; Ctrl and Shift add more.",
  );
  watch(holder, () => {
    hint.hidden = tableShown() === "matrix";
    if (holder.dataset.table !== tableShown()) fill(holder, buildTable((holder.dataset.table = tableShown())).element);
  });
  const tabs = choices("Table", tables, tableShown, (table) => update({ table, sort: "" }));
  return split(chart.element, panel(tabs, holder, hint));
}

/** @type {import("./view.js").View} */
export const cores = { key: "cores", title: "Cores", build, saves: () => listing(tableShown()), lists: "threads" };
