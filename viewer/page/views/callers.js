// Caller/Callee: one function, between those that called it and those that it called.
import { h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { selection } from "../core/selection.js";
import { state } from "../core/state.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { Widths } from "../widgets/widths.js";
import { smallFunctionTable } from "./function_rows.js";
import { belowTimeline } from "./view.js";

const roles = [
  { table: "caller", label: "Calling Functions", empty: "Nothing called it." },
  { table: "function", label: "Current Function", empty: "It has no sample in this selection." },
  { table: "callee", label: "Called Functions", empty: "It called nothing that was sampled." },
];

let busiest = -1; // stands in until the user chooses a function

const query = () => ({
  view: "callers",
  ...flagQuery("callers"),
  function: state.function >= 0 ? state.function : busiest,
});

function build() {
  const page = h("div", { class: "cards callers" });
  function addTables() {
    const widths = new Widths("Caller/Callee");
    const tables = roles.map(({ table, label, empty }) => {
      const search = () => (table === "function" ? "" : state.search);
      const rows = smallFunctionTable(() => ({ ...query(), table, search: search() }), {
        label,
        empty: () => (search() ? "None of them matches the search." : empty),
        isHot: () => false,
        widths,
        loaded: () => tables.forEach((each) => each.draw()),
      });
      page.append(panel(label, rows.element, ...(table === "caller" ? flagControls("callers") : [])));
      return rows;
    });
  }
  feed(
    page,
    "table",
    () => ({ ...selection(), view: "functions", ...flagQuery("callers"), sort: "exclusive_percent:desc", count: 1 }),
    ({ rows }) => {
      busiest = rows[0]?.id ?? 0;
      if (!page.children.length) addTables();
    },
  );
  return belowTimeline(page);
}

/** @type {import("./view.js").View} */
export const callers = { key: "callers", build, saves: () => ({ ...selection(), ...query() }), lists: "functions" };
