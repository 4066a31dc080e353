// A button that lets the user choose a table's columns.
import { h } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { button } from "./controls.js";
import { below, popup } from "./popup.js";

/** @import {Column} from "../core/types.js" */
/** @import {TableWidget} from "./table.js" */

const PLUMBING = ["function", "node", "has_children", "hot"];

/** @param {Column} column */
export const isUsual = ({ detail, blank }) => !detail && !blank;

/** @type {{button: HTMLElement, keys: () => string} | undefined} */
let latest;

/** The columns on show, as --columns takes them; empty while they are the usual ones. */
export const shownColumns = () => (latest?.button.isConnected ? latest.keys() : "");

/**
 * @param {() => string} name under which the choice is remembered
 * @param {() => TableWidget} widget
 */
export function columnChooser(name, widget) {
  /** @param {Column} column */
  const shows = (column) => recall(`column ${name()} ${column.key}`, isUsual(column));

  /** @param {Column} column */
  function option(column) {
    const box = h("input", { type: "checkbox" });
    box.checked = shows(column);
    box.addEventListener("change", () => {
      remember(`column ${name()} ${column.key}`, box.checked);
      widget().draw();
    });
    return h(
      "label",
      { title: column.help },
      box,
      column.title,
      column.blank && h("span", { class: "hint", "aria-hidden": true }, "empty"),
    );
  }

  /** @param {Event} event */
  function open(event) {
    const columns = widget().table?.columns.filter(
      ({ key, kind, detail }) => kind !== "color" && key !== "name" && !(detail && PLUMBING.includes(key)),
    );
    if (columns)
      popup(h("div", { class: "menu", role: "group", "aria-label": "Columns" }, ...columns.map(option)), below(event));
  }

  function keys() {
    const columns = widget().table?.columns ?? [];
    const shown = columns.filter((column) => shows(column) && column.kind !== "color");
    return columns.some((column) => shows(column) !== isUsual(column)) ? shown.map(({ key }) => key).join() : "";
  }

  latest = { button: button("Columns", open, "columns"), keys };
  return { shows, button: latest.button };
}
