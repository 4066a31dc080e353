// What floats above the page: menus, drop-down panels and the tooltip.
import { clamp, fill, h, swatch } from "../core/dom.js";

/** @import {Card} from "../core/types.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{label: string, run: () => void}} MenuItem */

const MARGIN = 8;

/** @type {(element: HTMLElement, x: number, y: number) => void} */
function place(element, x, y) {
  element.style.left = `${clamp(x, MARGIN, innerWidth - element.offsetWidth - MARGIN)}px`;
  element.style.top = `${clamp(y, MARGIN, innerHeight - element.offsetHeight - MARGIN)}px`;
}

/** Where a panel hangs from the button that was clicked. @param {Event} event */
export function below(event) {
  const { left, bottom } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}

/** Closes on Escape, on a click elsewhere, or by the function returned. @type {(element: HTMLElement, at: Point) => () => void} */
export function popup(element, { x, y }) {
  const opener = document.activeElement;
  const listening = new AbortController();
  function close() {
    listening.abort();
    element.remove();
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }
  /** @param {KeyboardEvent} event */
  function closeOnEscape(event) {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    close();
  }
  const options = { capture: true, signal: listening.signal };
  addEventListener("keydown", closeOnEscape, options);
  addEventListener("pointerdown", (event) => event.composedPath().includes(element) || close(), options);
  hideTooltip();
  element.classList.add("popup");
  document.body.append(element);
  place(element, x, y);
  /** @type {HTMLElement | null} */ (element.querySelector("button, input"))?.focus();
  return close;
}

/** @type {(items: MenuItem[], at: Point) => void} */
export function menu(items, at) {
  if (!items.length) return;
  const buttons = items.map(({ label, run }) =>
    h("button", { role: "menuitem", onclick: () => (close(), run()) }, label),
  );
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) buttons.at((buttons.findIndex((each) => each === event.target) + by) % buttons.length)?.focus();
    event.stopPropagation();
  }
  const close = popup(h("div", { class: "menu", role: "menu", onkeydown }, ...buttons), at);
}

/** @param {Card} card */
export const cardParts = ({ title, color, lines }) => [
  h("h3", {}, color && swatch(color), h("span", {}, title)),
  lines.length > 0 && h("dl", {}, ...lines.flatMap(([label, text]) => [h("dt", {}, label), h("dd", {}, text)])),
];

const tooltip = h("div", { class: "tooltip card", role: "tooltip" });

/** @type {(card: Card, at: Point) => void} */
export function showTooltip(card, { x, y }) {
  if (!card.title) return hideTooltip();
  document.body.append(fill(tooltip, ...cardParts(card)));
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const gap = 2 * MARGIN;
  place(
    tooltip,
    x + width + 2 * gap < innerWidth ? x + gap : x - gap - width,
    y + height + 2 * gap < innerHeight ? y + gap : y - gap - height,
  );
}

export const hideTooltip = () => tooltip.remove();

/** Any text that is cut short gets a tooltip, unless it has one. @param {PointerEvent} event */
export function titleIfCut({ target }) {
  if (!(target instanceof HTMLElement) || target.closest("[title]:not([data-cut]), .frame")) return;
  const text = target.matches("[role=gridcell]") ? (target.lastElementChild ?? target) : target;
  const isCut = getComputedStyle(text).textOverflow === "ellipsis" && text.scrollWidth > text.clientWidth;
  target.toggleAttribute("data-cut", isCut);
  if (isCut) target.title = text.textContent;
  else target.removeAttribute("title");
}
