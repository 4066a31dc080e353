// The panel at the side: the wait that was clicked, or the selected function.
import { fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { selection } from "../core/selection.js";
import { notify, state, update, watch } from "../core/state.js";
import { button, iconButton } from "../widgets/controls.js";
import { cardParts } from "../widgets/popup.js";
import { functionMenu, openSource } from "../views/function_rows.js";
import { shownView } from "../views/view.js";
import { takeWait, waitParts, waitQuestion } from "./wait_details.js";

/** @import {Card, Query} from "../core/types.js" */

const VIEWS_OF_FUNCTIONS = ["summary", "calltree", "functions", "modules", "flame", "source"];
const VIEWS_OF_WAITS = ["threads", "why", "path"];

const clicked = () => (VIEWS_OF_WAITS.includes(shownView()) ? waitQuestion() : null);

/** @returns {Query | null} */
function question() {
  const hasFunction = state.function >= 0 && VIEWS_OF_FUNCTIONS.includes(shownView());
  return (
    clicked() ??
    (hasFunction ? { ...selection(), view: "functions", ...flagQuery("functions"), function: state.function } : null)
  );
}

/** False where it was not open. */
export function closeDetails() {
  if (!question() || state.view === "source") return false;
  update(clicked() ? { wait: "" } : { function: -1 });
  return true;
}

/** @param {Card} card */
const functionParts = ({ lines }) => [
  !lines.length && h("p", { class: "hint" }, "It has no sample in this selection."),
];

/** The first click of a double click opens the panel, maybe under the pointer. @param {HTMLElement} panel */
function catchSecondClick(panel) {
  let wasOpen = false;
  /** @param {MouseEvent} event */
  function listener(event) {
    if (event.detail < 2) wasOpen = !panel.hidden;
    else if (!wasOpen && event.composedPath().includes(panel)) {
      event.stopPropagation();
      if (!clicked()) openSource(state.function);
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
    fill(body, ...cardParts(card), ...(asked.view === "threads" ? waitParts : functionParts)(card));
    if (asked.view !== "threads") return;
    takeWait(card, asked);
    notify();
  });
  catchSecondClick(element);
  watch(element, () => {
    element.hidden = !question();
    close.hidden = state.view === "source";
    fill(links, ...functionMenu(clicked() ? null : state.function).map(({ label, run }) => button(label, run)));
  });
  return element;
}
