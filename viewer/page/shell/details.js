// The panel at the side: the wait that was clicked, or the selected function.
import { fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { selection } from "../core/selection.js";
import { notify, state, update, watch } from "../core/state.js";
import { button, iconButton } from "../widgets/controls.js";
import { cardParts } from "../widgets/popup.js";
import { functionMenu } from "../views/function_rows.js";

/** @import {Card, Query} from "../core/types.js" */

const VIEWS_OF_FUNCTIONS = ["summary", "calltree", "functions", "modules", "flame", "source"];

/** @type {Query | null} */
let clicked = null;

/** @param {Query} query */
export function showDetails(query) {
  clicked = query;
  notify();
}

/** @returns {Query | null} */
function question() {
  if (state.view !== clicked?.view) clicked = null;
  const hasFunction = state.function >= 0 && VIEWS_OF_FUNCTIONS.includes(state.view);
  return clicked ?? (hasFunction ? { ...selection(), view: "functions", function: state.function } : null);
}

/** False where it was not open. */
export function closeDetails() {
  if (!question() || state.view === "source") return false;
  if (!clicked) update({ function: -1 });
  clicked = null;
  notify();
  return true;
}

/** @param {Card} card */
function extras({ stack, lines }) {
  if (!clicked) return [!lines.length && h("p", { class: "hint" }, "It has no sample in this selection.")];
  if (stack?.length)
    return [h("h4", {}, "Blocked at"), h("ol", { class: "stack" }, ...stack.map((name) => h("li", {}, name)))];
  return [
    stack &&
      h("p", { class: "hint" }, "No stack was recorded here. ccviz record --waits takes one wherever a thread blocks."),
  ];
}

export function detailsPanel() {
  const body = h("div", { class: "card" });
  const links = h("div", { class: "links" });
  const close = iconButton("close", "Close details", "Esc", closeDetails);
  const element = h("aside", { class: "details", "aria-label": "Details", hidden: "" }, close, body, links);
  feed(element, "detail", question, (card) => fill(body, ...cardParts(card), ...extras(card)));
  watch(element, () => {
    element.hidden = !question();
    close.hidden = state.view === "source";
    fill(links, ...functionMenu(clicked ? null : state.function).map(({ label, run }) => button(label, run)));
  });
  return element;
}
