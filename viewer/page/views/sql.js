// SQL: an editor, and the rows of its query. A query that is cancelled ends in the server too.
import { h } from "../core/dom.js";
import { flagValue, setFlag } from "../core/flags.js";
import { recall, remember } from "../core/memory.js";
import { isReport } from "../core/report.js";
import { state, watch } from "../core/state.js";
import { trace } from "../core/traces.js";
import { button } from "../widgets/controls.js";
import { notice, panel } from "../widgets/panels.js";
import { TableWidget } from "../widgets/table.js";
import { cellLink } from "./links.js";
import { belowTimeline, listing, sortBy } from "./view.js";

const EXAMPLE = `SELECT name, tid, core, start_ns, end_ns - start_ns AS duration_ns
FROM slices JOIN threads ON threads.id = slices.thread
ORDER BY duration_ns DESC LIMIT 20`;

const EXAMPLE_OF_SAMPLES = `SELECT function, sum(count) AS samples
FROM samples GROUP BY function
ORDER BY samples DESC LIMIT 20`;

const SCHEMA = ".schema"; // as at the prompt

const text = () => flagValue("query");
const query = () => ({ ...listing("sql"), "--query": text(), "--schema": text() === SCHEMA || undefined });

const NOT_IN_A_REPORT = "A report has no SQL. With the trace itself, `ccviz view` and `ccviz sql` run queries.";

function build() {
  if (isReport) return notice(NOT_IN_A_REPORT);
  const editor = h("textarea", { "aria-label": "Query", spellcheck: "false", rows: 5 });
  const [status, holder] = [h("p", { class: "hint", role: "status" }), h("div", { class: "holder" })];
  const cancel = button("Cancel", () => (setFlag("query", ""), (status.textContent = "Cancelled.")));
  editor.addEventListener("input", () => remember("sql", editor.value));
  const ask = (/** @type {string} */ asked) => setFlag("query", asked, { sort: "", search: "" });
  const run = () => ask(editor.value.trim());
  editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run());
  editor.value = recall("sql", trace().has_switches ? EXAMPLE : EXAMPLE_OF_SAMPLES);

  /** @type {MutationObserver | undefined} */
  let busy;
  watch(holder, () => {
    if (holder.dataset.query === text()) return;
    holder.dataset.query = text();
    if (![editor.value.trim(), "", SCHEMA].includes(text())) editor.value = text();
    status.textContent = "Ctrl+Enter runs it. A time in its rows leads to that place in the trace.";
    cancel.disabled = !text();
    busy?.disconnect();
    if (!text()) return holder.replaceChildren();
    const { element } = new TableWidget({
      label: "Rows",
      empty: () => (state.search ? "No row matches the search." : "The query gave no rows."),
      query,
      sortBy,
      link: cellLink,
      loaded: ({ total }) => (status.textContent = `${total.toLocaleString("en")} row${total === 1 ? "" : "s"}`),
    });
    busy = new MutationObserver(() => (cancel.disabled = element.ariaBusy !== "true"));
    busy.observe(element, { attributeFilter: ["aria-busy"] });
    holder.replaceChildren(element);
  });
  const controls = h("div", { class: "heading" }, button("Run", run), cancel);
  return belowTimeline(
    h(
      "div",
      { class: "result sql" },
      editor,
      panel(
        controls,
        holder,
        status,
        button("Schema", () => ask(SCHEMA)),
      ),
    ),
  );
}

/** @type {import("./view.js").View} */
export const sql = {
  key: "sql",
  build,
  saves: query,
  words: () => [text() === SCHEMA ? "--schema" : text()],
  lists: "rows",
};
