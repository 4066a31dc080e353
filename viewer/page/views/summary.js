// The first look: Top Insights, the hot path, and the functions doing most individual work.
import { inPageWords } from "../core/advice.js";
import { fill, h, withCode } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { threadList } from "../core/query.js";
import { canZoom, selection, trace } from "../core/selection.js";
import { state } from "../core/state.js";
import { button } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { smallFunctionTable } from "./function_rows.js";
import { belowTimeline, goTo, viewsOnOffer } from "./view.js";

/** @import {Column, Row} from "../core/types.js" */

const MOST_INSIGHTS = 50;

/** @type {(columns: Column[], row: Row) => HTMLElement} */
function insightElement(columns, row) {
  const insight = Object.fromEntries(columns.map(({ key }, i) => [key, row.values[i]]));
  const text = (/** @type {string} */ key) => String(insight[key] ?? "");
  function jump() {
    const isCoresTable = ["matrix", "residency"].includes(text("view"));
    const view = isCoresTable ? "cores" : viewsOnOffer().includes(text("view")) ? text("view") : "functions";
    goTo(view, {
      table: isCoresTable ? text("view") : "",
      threads: text("threads") ? threadList(text("threads").split(",").map(Number)) : state.threads,
      function: row.id ?? -1,
      root: 0,
      node: 0,
      ...(canZoom() && insight.end_ns !== null && { start: Number(insight.start_ns), end: Number(insight.end_ns) }),
    });
  }
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("h3", {}, text("title")),
      h("p", {}, text("evidence")),
      h("p", { class: "advice" }, ...withCode(inPageWords(text("advice")))),
      h("code", {}, text("command")),
    ),
    button("Show Evidence", jump),
  );
}

/** What was looked at, and what could not be. A field spells its line breaks out. @param {Record<string, string>} fields */
function allClear({ all_clear: checks = "" }) {
  const title = checks.startsWith("Could not")
    ? "Nothing could be checked"
    : "Nothing that could be checked looks costly";
  const lines = checks.split("\\n").map((line) => h("p", { class: "advice" }, ...withCode(inPageWords(line))));
  return h("li", {}, h("div", {}, h("h3", {}, title), ...lines));
}

function insights() {
  const list = h("ol", { class: "insights" });
  feed(
    list,
    "table",
    () => ({ ...selection(), view: "insights", count: MOST_INSIGHTS }),
    ({ columns, rows, fields }) => {
      fill(list, ...rows.map((row) => insightElement(columns, row)));
      if (!rows.length) list.append(allClear(fields));
    },
  );
  return panel("Top Insights", list);
}

function build() {
  const query = () => ({ view: "summary", external: state.external, ...flagQuery("summary") });
  /** @param {Column} column */
  const shows = ({ key }) => ["name", "total_cpu_percent", "self_cpu_percent"].includes(key);
  const page = h("div", { class: "cards summary" }, insights());
  if (trace().has_samples) {
    const path = smallFunctionTable(() => ({ ...query(), table: "hot_path", unfold: true, search: "" }), {
      label: "Hot Path",
      shows,
      sortBy: undefined,
      usualSort: "",
    });
    // A search looks among all functions, not just the ten.
    const searched = () => (state.search ? { view: "functions", sort: "exclusive_percent:desc" } : query());
    const top = smallFunctionTable(searched, { label: "Top functions", shows, usualSort: "self_cpu_percent:desc" });
    page.append(
      panel("Hot Path", path.element, ...flagControls("summary")),
      panel("Functions Doing Most Individual Work", top.element),
    );
  } else {
    page.append(
      h(
        "p",
        { class: "notice" },
        ...withCode("This trace has no CPU samples, so it has no hot path. `ccviz record` takes them."),
      ),
    );
  }
  if (!trace().has_switches) {
    const lack =
      "This trace has no context switches, so Cores and Waits have nothing to show, and the insights cannot see hops or waits. `ccviz record` takes them.";
    page.prepend(h("p", { class: "notice" }, ...withCode(lack)));
  }
  return belowTimeline(page, 72);
}

/** @type {import("./view.js").View} */
export const summary = {
  key: "summary",
  build,
  saves: () => ({
    ...selection(),
    view: trace().has_samples ? "summary" : "insights",
    external: state.external,
    unfold: true,
  }),
  get lists() {
    return trace().has_samples ? "functions" : undefined;
  },
  folds: true,
};
