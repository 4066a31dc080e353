// The frames that views are laid out in.
import { clamp, drag, h, withCode } from "../core/dom.js";
import { watch } from "../core/state.js";
import { showWarnings } from "../core/warnings.js";

/** @import {Child} from "../core/dom.js" */

/** A titled part of a view, with its controls beside the title. @type {(title: Child, body: Child, ...controls: Child[]) => HTMLElement} */
export const panel = (title, body, ...controls) =>
  h(
    "section",
    { class: "panel" },
    h("header", {}, typeof title === "string" ? h("h2", {}, title) : title, ...controls),
    body,
  );

/** What stands in the place of a view that has nothing to show. @param {string} text */
export function notice(text) {
  const element = h("p", { class: "notice cover", role: "alert" }, h("span", {}, ...withCode(text)));
  watch(element, () => showWarnings(element, [])); // no answer will come to clear the last view's
  return h("div", { class: "holder" }, element);
}

/** One part above another, with a bar between them to drag. @type {(upper: HTMLElement, lower: HTMLElement) => HTMLElement} */
export function split(upper, lower) {
  /** @param {number} height */
  function resize(height) {
    upper.style.flex = `0 0 ${clamp(height / element.clientHeight, 0.15, 0.9) * 100}%`;
    upper.style.maxHeight = "none";
  }
  const bar = h("div", {
    class: "divider",
    role: "separator",
    tabindex: 0,
    "aria-label": "Chart height",
    onpointerdown: (/** @type {PointerEvent} */ press) =>
      drag(press, ({ y }) => resize(y - upper.getBoundingClientRect().top)),
    onkeydown(/** @type {KeyboardEvent} */ { key }) {
      const by = { ArrowUp: -40, ArrowDown: 40 }[key];
      if (by) resize(upper.offsetHeight + by);
    },
  });
  const element = h("div", { class: "split" }, upper, bar, lower);
  return element;
}
