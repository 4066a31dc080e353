// Builds elements. Strings become text nodes, so a name from a trace is never read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [properties] `onclick` and the like listen; `style` is an object; the rest are attributes
 * @param {...Child} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const key in value) element.style.setProperty(key, value[key]);
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
  return parent;
}

/** A sentence whose `quoted` parts are set as code. @param {string} text */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));

/** @param {string} color */
export const swatch = (color, hatched = false) =>
  h("span", { class: hatched ? "swatch hatched" : "swatch", style: { "--color": color } });

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * Follows the pointer from a press until its release, wherever it goes meanwhile. Escape cancels: the pointer
 * is then taken to be back where it was pressed.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} moved
 * @param {(event: PointerEvent) => void} [ended] also told of a cancelled drag
 */
export function drag(press, moved, ended) {
  const target = /** @type {HTMLElement} */ (press.currentTarget);
  const listening = new AbortController();
  const { signal } = listening;
  /** @param {PointerEvent} event */
  function end(event) {
    listening.abort();
    ended?.(event);
  }
  /** @param {KeyboardEvent} event */
  function cancelOnEscape(event) {
    if (event.key !== "Escape") return;
    event.stopImmediatePropagation();
    moved(press);
    end(new PointerEvent("pointercancel", { clientX: press.x, clientY: press.y }));
  }
  addEventListener("keydown", cancelOnEscape, { capture: true, signal });
  target.setPointerCapture(press.pointerId);
  target.addEventListener("pointermove", moved, { signal });
  target.addEventListener("pointerup", end, { signal });
  target.addEventListener("pointercancel", end, { signal });
}
