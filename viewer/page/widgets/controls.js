// Buttons, with their icons, and rows of choices.
import { h } from "../core/dom.js";
import { watch } from "../core/state.js";

// Strokes on a grid of 16 by 16.
const icons = {
  back: "M10 3 5 8l5 5",
  forward: "m6 3 5 5-5 5",
  fit: "M2 3v10M14 3v10M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  close: "m4 4 8 8M12 4l-8 8",
  save: "M8 2v8M5 7l3 3 3-3M3 11v2.5h10V11",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7Z",
  help: "M5.5 5.8a2.5 2.5 0 1 1 3.7 2.2C8.4 8.5 8 9 8 10M8 13v.01",
  command: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  columns: "M2.5 3h11v10h-11ZM6.2 3v10M9.8 3v10",
  flame: "M8 1.5c.5 3 4.5 4.5 4.5 8.5a4.5 4.5 0 0 1-9 0c0-1.5.7-2.7 1.7-3.5.3 1 .8 1.5 1.3 1.7C6 5.5 6.5 3 8 1.5Z",
};

/** @param {keyof icons} name */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon ${name}`);
  svg.ariaHidden = "true";
  path.setAttribute("d", icons[name]);
  svg.append(path);
  return svg;
}

/** @typedef {(event: MouseEvent) => void} Action */

/** @type {(label: string, onclick: Action, name?: keyof icons) => HTMLButtonElement} */
export const button = (label, onclick, name) => h("button", { onclick }, name && icon(name), label);

/** @type {(name: keyof icons, label: string, key: string, onclick: Action) => HTMLButtonElement} */
export const iconButton = (name, label, key, onclick) =>
  h("button", { class: "plain", title: key ? `${label} (${key})` : label, "aria-label": label, onclick }, icon(name));

/**
 * @template Key
 * @param {string} label
 * @param {{key: Key, title: string}[]} options
 * @param {() => Key} current
 * @param {(key: Key) => void} choose
 */
export function choices(label, options, current, choose) {
  const buttons = options.map(({ key, title }) => button(title, () => choose(key)));
  const element = h("div", { class: "choices", role: "group", "aria-label": label }, ...buttons);
  watch(element, () => buttons.forEach((each, i) => (each.ariaPressed = String(options[i].key === current()))));
  return element;
}

/**
 * Disables the control whenever `enabled` says no.
 * @type {(control: HTMLButtonElement, enabled: () => boolean) => HTMLButtonElement}
 */
export function enabledIf(control, enabled) {
  watch(control, () => (control.disabled = !enabled()));
  return control;
}

/** @type {(element: HTMLElement, shown: () => unknown) => HTMLElement} */
export function shownIf(element, shown) {
  watch(element, () => (element.hidden = !shown()));
  return element;
}
