// Before and after: the verdict, both Cores Views on one time axis, and what changed.
import { Timeline } from "../chart/timeline.js";
import { fill, h, withCode } from "../core/dom.js";
import { inPageWords } from "../core/advice.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { selection, traces } from "../core/selection.js";
import { state, watch } from "../core/state.js";
import { choices } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel, split } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { describeSlice } from "./cores.js";
import { listing, showTable, sortBy } from "./view.js";

const OWN_RANGES = { start: undefined, end: undefined };

// Until the user zooms, each trace keeps the command line's range: a mark lies elsewhere in each.
const bothTraces = () => ({
  view: "compare",
  trace: 0,
  threads: "",
  ...flagQuery("compare"),
  ...(state.start < 0 && OWN_RANGES),
});

const tables = () => [
  { key: "", title: "Figures" },
  { key: "threads", title: "Threads" },
  { key: "unmatched", title: "Unmatched" },
  ...(traces.every((each) => each.has_samples) ? [{ key: "functions", title: "Functions" }] : []),
];

const query = () => ({ ...listing("compare"), ...bothTraces(), table: state.table, unfold: true });

/** @type {Record<string, string>} */
const BASES = {
  metric: "your metric",

  wall_time: "wall time",
  scheduler_cost: "the scheduler's cost",
};

/** @param {string} basis */
const basisText = (basis) => BASES[basis] ?? basis.replaceAll("_", " ");

function verdict() {
  const [element, basis] = [h("div", { class: "verdict" }), h("p", { class: "hint", role: "status" })];
  const bases = { now: "", unzoomed: "" };
  function showBasis() {
    const isChanged = state.start >= 0 && bases.now && bases.unzoomed && bases.now !== bases.unzoomed;
    const change = isChanged
      ? ` The zoom has changed that: without it, the basis is ${basisText(bases.unzoomed)}.`
      : "";
    basis.textContent = bases.now && `Judged by ${basisText(bases.now)}.${change}`;
    basis.classList.toggle("changed", Boolean(isChanged));
  }
  const asked = () => ({ ...selection(), ...bothTraces(), count: 0 });
  feed(element, "table", asked, ({ fields, closing: [headline, ...reasons] }) => {
    element.dataset.verdict = fields.verdict;
    fill(element, h("h2", {}, headline), h("p", {}, ...withCode(inPageWords(reasons.join(" ")))));
    bases.now = fields.basis;
    showBasis();
  });
  const probe = h("span", { hidden: "" });
  const unzoomed = () => (state.start < 0 ? null : { ...asked(), ...OWN_RANGES });
  feed(probe, "table", unzoomed, ({ fields }) => ((bases.unzoomed = fields.basis), showBasis()));
  return [
    element,
    h("div", { class: "basis", role: "group", "aria-label": "Basis" }, basis, probe, ...flagControls("compare")),
  ];
}

/** @type {(title: string, index: number) => HTMLElement} */
function side(title, index) {
  const chart = new Timeline({
    label: `${title}: threads on each core over time`,
    query: () => ({ view: "cores", trace: index, threads: "", tracks: state.tracks || "none,utilization" }),
    utilizationHeight: 24,
    laneHeights: [10, 20],
    describe: describeSlice,
  });
  const about = `${traces[index].name} · ${traces[index].about}`;
  return h("div", { class: "side" }, h("h2", { title: about }, title, h("span", {}, about)), chart.element);
}

function build() {
  const holder = h("div", { class: "holder" });
  watch(holder, () => {
    if (holder.dataset.table === state.table) return;
    holder.dataset.table = state.table;
    const empty = () => (state.search ? "No row matches the search." : "There are none.");
    const table = new TableWidget({
      label: "Changes",
      empty,
      query,
      sortBy,
      isHot: () => false,
      isSelected: ({ marked }) => marked,
    });
    fill(holder, table.element);
  });
  const tabs = choices("Table", tables(), () => state.table, showTable);
  const sides = h(
    "div",
    { class: "sides", tabindex: 0, role: "group", "aria-label": "Before and after" },
    side("Before", 0),
    side("After", 1),
  );
  return h("div", { class: "compare" }, ...verdict(), split(sides, panel(tabs, holder)));
}

/** @type {import("./view.js").View} */
export const compare = { key: "compare", build, saves: query, lists: "rows" };
