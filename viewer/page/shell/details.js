// The panel at the side: the wait that was clicked, or the selected function.
import { queryString } from "../core/api.js";
import { fill, h, withCode } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { selection, traceIndex } from "../core/selection.js";
import { notify, state, update, watch } from "../core/state.js";
import { button, iconButton } from "../widgets/controls.js";
import { cardParts } from "../widgets/popup.js";
import { functionMenu, openSource } from "../views/function_rows.js";
import { shownView } from "../views/view.js";

/** @import {Card, Query, Span} from "../core/types.js" */

const VIEWS_OF_FUNCTIONS = ["summary", "calltree", "functions", "modules", "flame", "source"];

/** @type {Query | null} */
let clicked = null;
/** @type {{asked: Query, span?: Span} | undefined} */
let answered;

/** The thread and the time that the panel describes. */
export function clickedStretch() {
  if (!answered?.span || !clicked || queryString(answered.asked) !== queryString(clicked)) return undefined;
  return { lane: Number(clicked.thread), span: answered.span };
}

/** @param {Query} query */
export function showDetails(query) {
  clicked = query;
  notify();
}

/** @returns {Query | null} */
function question() {
  if (state.view !== clicked?.view || traceIndex() !== clicked.trace) clicked = null;
  const hasFunction = state.function >= 0 && VIEWS_OF_FUNCTIONS.includes(shownView());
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
  const hint = "No stack was recorded here. `ccviz record --waits` takes one wherever a thread blocks.";
  return [stack && h("p", { class: "hint" }, ...withCode(hint))];
}

/** The first click of a double click opens the panel, maybe under the pointer. @param {HTMLElement} panel */
function catchSecondClick(panel) {
  let wasOpen = false;
  /** @param {MouseEvent} event */
  function listener(event) {
    if (event.detail < 2) wasOpen = !panel.hidden;
    else if (!wasOpen && event.composedPath().includes(panel)) {
      event.stopPropagation();
      if (!clicked) openSource(state.function);
    }
  }
  addEventListener("click", listener, { capture: true });
}

export function detailsPanel() {
  const body = h("div", { class: "card" });
  const links = h("div", { class: "links" });
  const close = iconButton("close", "Close details", "Esc", closeDetails);
  const element = h("aside", { class: "details", "aria-label": "Details", hidden: "" }, close, body, links);
  feed(element, "detail", question, (card, asked) => {
    fill(body, ...cardParts(card), ...extras(card));
    answered = { asked, span: card.span };
    if (clicked) notify();
  });
  catchSecondClick(element);
  watch(element, () => {
    element.hidden = !question();
    close.hidden = state.view === "source";
    fill(links, ...functionMenu(clicked ? null : state.function).map(({ label, run }) => button(label, run)));
  });
  return element;
}
