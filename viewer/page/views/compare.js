// Before and after: the verdict, both Cores Views on one time axis, and what changed.
import { Timeline } from "../chart/timeline.js";
import { fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { selection, traces } from "../core/selection.js";
import { state, update, watch } from "../core/state.js";
import { choices } from "../widgets/controls.js";
import { panel } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { describeSlice } from "./cores.js";
import { listing, sortBy } from "./view.js";

// Until the user zooms, each trace keeps the command line's range: a mark lies elsewhere in each.
const bothTraces = () => ({
  view: "compare",
  trace: 0,
  threads: "",
  ...(state.start < 0 && { start: undefined, end: undefined }),
});

const tables = () => [
  { key: "", title: "Figures" },
  { key: "threads", title: "Threads" },
  { key: "unmatched", title: "Unmatched" },
  ...(traces.every((each) => each.has_samples) ? [{ key: "functions", title: "Functions" }] : []),
];

const query = () => ({ ...listing("compare"), ...bothTraces(), table: state.table, unfold: true });

function verdict() {
  const element = h("div", { class: "verdict" });
  feed(
    element,
    "table",
    () => ({ ...selection(), ...bothTraces(), count: 0 }),
    ({ fields, closing: [headline, ...reasons] }) => {
      element.dataset.verdict = fields.verdict;
      fill(element, h("h2", {}, headline), h("p", {}, reasons.join(" ")));
    },
  );
  return element;
}

/** @type {(title: string, index: number) => HTMLElement} */
function side(title, index) {
  const chart = new Timeline({
    label: `${title}: threads on each core over time`,
    query: () => ({ view: "cores", trace: index, threads: "" }),
    utilizationHeight: 32,
    laneHeights: [10, 20],
    fit: true,
    describe: describeSlice,
  });
  return h(
    "div",
    { class: "side" },
    h("h2", {}, title, h("span", {}, `${traces[index].name} · ${traces[index].about}`)),
    chart.element,
  );
}

function build() {
  const holder = h("div", { class: "holder" });
  watch(holder, () => {
    if (holder.dataset.table === state.table) return;
    holder.dataset.table = state.table;
    fill(
      holder,
      new TableWidget({
        label: "Changes",
        empty: "There are none.",
        query,
        sortBy,
        isHot: () => false,
        isSelected: ({ marked }) => marked,
      }).element,
    );
  });
  const tabs = choices(
    "Table",
    tables(),
    () => state.table,
    (table) => update({ table, sort: "" }),
  );
  return h("div", { class: "compare" }, verdict(), side("Before", 0), side("After", 1), panel(tabs, holder));
}

/** @type {import("./view.js").View} */
export const compare = { key: "compare", title: "Compare", build, saves: query, lists: "threads" };
