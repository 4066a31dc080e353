// A function's source, with its sampled lines lit by their share.
import { h } from "../core/dom.js";
import { flagQuery } from "../core/flags.js";
import { selection } from "../core/selection.js";
import { state } from "../core/state.js";
import { panel } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { belowTimeline } from "./view.js";

const SHOWN = ["line", "total_cpu_percent", "self_cpu_percent", "text"];

const query = () => ({ ...selection(), view: "source", ...flagQuery("source"), function: state.function });

function build() {
  const [title, file] = [h("h2", {}, "Source"), h("p", { class: "hint" })];
  const table = new TableWidget({
    label: "Source",
    empty: "Choose a function in another view, and double-click it.",
    query: () => (state.function >= 0 ? query() : null),
    shows: ({ key }) => SHOWN.includes(key),
    loaded({ fields }) {
      title.textContent = fields.name;
      file.textContent = fields.source_file;
    },
  });
  table.element.classList.add("source");
  return belowTimeline(panel(title, table.element, file));
}

/** @type {import("./view.js").View} */
export const source = { key: "source", build, saves: query };
