// Why and Path: a sentence that names the cause, a bar of where the time went, and the tables behind them.
import { threadTimeline } from "../chart/thread_timeline.js";
import { fill, h, swatch } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { pick, picked, range, selection, trace } from "../core/selection.js";
import { state, watch } from "../core/state.js";
import { givenFlags } from "../core/traces.js";
import { isUsual, shownColumns } from "../widgets/column_chooser.js";
import { button } from "../widgets/controls.js";
import { panel, split } from "../widgets/panels.js";
import { resultParts, tableQuery } from "./tables.js";
import { threadTable } from "./thread_rows.js";
import { belowTimeline, listing } from "./view.js";

/** @import {View} from "./view.js" */

const MOST_CAUSES = 6;

/** The longest causes, side by side in proportion. @param {string} view */
function causeBar(view) {
  const element = h("div", { class: "causes" });
  const query = () => ({ ...selection(), view, table: "causes", count: MOST_CAUSES });
  feed(element, "table", query, ({ columns, rows }) => {
    const causes = rows.map((row) => {
      const place = (/** @type {string} */ key) => columns.findIndex((column) => column.key === key);
      const [kind, reason] = [row.values[place("state")], row.values[place("reason")]];
      const doing = kind === "waiting" ? "waiting for a core" : reason ? `${kind} (${reason})` : kind;
      const percent = Number(row.values[columns.findIndex((column) => column.kind === "percent")]);
      return {
        name: row.texts[place("name")],
        text: `${doing}, ${row.texts[place("time_ns")]}`,
        color: `var(--${kind})`,
        percent,
      };
    });
    const parts = causes.map(({ name, text, color, percent }) =>
      h(
        "span",
        { title: `${name} ${text}`, style: { width: `${percent}%`, "--color": color } },
        percent > 6 && `${name} ${text}`,
      ),
    );
    const key = causes
      .filter(({ percent }) => percent >= 1)
      .map(({ name, text, color }) => h("li", {}, swatch(color), h("strong", {}, name), text));
    fill(element, h("div", { role: "img", "aria-label": "Where the time went" }, ...parts), h("ul", {}, ...key));
  });
  return element;
}

/** @type {(view: string, ...controls: HTMLElement[]) => HTMLElement} */
function account(view, ...controls) {
  const { findings, tables } = resultParts(view, () => tableQuery(view));
  findings.classList.add("verdict");
  tables.firstElementChild?.append(...controls);
  const chart = threadTimeline("The threads that the time went to", () => ({ view }), true);
  return h("div", { class: "result account" }, findings, causeBar(view), split(chart.element, tables));
}

function threadChooser() {
  const table = threadTable(() => ({ ...listing("threads"), sort: "" }), {
    shows: isUsual,
    sortBy: undefined,
    selectMany: undefined,
    select: ({ id }) => pick([id ?? -1]),
  });
  return belowTimeline(
    panel(
      "Whose time shall be explained?",
      table.element,
      h("p", { class: "hint" }, "Click a thread. Zoom first to the stretch in which it was slow."),
    ),
  );
}

/** It is about one thread: the picked one, or the only one that the command line or its mark selects. */
function buildWhy() {
  const holder = h("div", { class: "holder" });
  let isImplied = false;
  const isAtSpan = () => trace().has_span && JSON.stringify(range()) === JSON.stringify(trace().range);
  function show() {
    const hasThread = picked().size === 1 || (!picked().size && (isImplied || isAtSpan()));
    if (holder.dataset.shows === String(hasThread)) return;
    holder.dataset.shows = String(hasThread);
    fill(
      holder,
      hasThread
        ? account("why", ...(isImplied || isAtSpan() ? [] : [button("Another Thread", () => pick([]))]))
        : threadChooser(),
    );
  }
  const query = () => (state.threads || !givenFlags.length ? null : { ...selection(), view: "names" });
  feed(holder, "table", query, ({ total }) => ((isImplied = total === 1), show()));
  watch(holder, show);
  return holder;
}

/** @type {(key: string, build: () => HTMLElement) => View} */
const view = (key, build) => ({
  key,
  build,
  saves: () => ({ ...tableQuery(key), shown: shownColumns() }),
  lists: "rows",
});

export const why = view("why", buildWhy);
export const path = view("path", () => account("path"));
