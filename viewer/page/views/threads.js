// The Threads View: each thread's states, and what it waited for.
import { threadTimeline } from "../chart/thread_timeline.js";
import { h } from "../core/dom.js";
import { state } from "../core/state.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel, split } from "../widgets/panels.js";
import { threadTable } from "./thread_rows.js";
import { listing } from "./view.js";

function build() {
  const chart = threadTimeline("The state of each thread over time", () => ({
    view: "threads",
    sort: state.sort,
    search: state.search,
  }));
  const columns = columnChooser(
    () => "threads",
    () => table,
  );
  const table = threadTable(() => listing("threads"), { shows: columns.shows });
  const hint = h("p", { class: "hint" }, "Click a wait in the chart to see who woke the thread, and where it blocked.");
  return split(
    chart.element,
    panel("Time in Each State", table.element, hint, ...flagControls("threads"), columns.button),
  );
}

/** @type {import("./view.js").View} */
export const threads = {
  key: "threads",
  build,
  saves: () => ({ ...listing("threads"), shown: shownColumns() }),
  lists: "threads",
};
