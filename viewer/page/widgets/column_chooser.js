// A button that lets the user choose a table's columns. The choice lasts while the page is open.
import { h } from "../core/dom.js";
import { button } from "./controls.js";
import { below, popup } from "./popup.js";

/** @import {Column} from "../core/types.js" */
/** @import {TableWidget} from "./table.js" */

const PLUMBING = ["function", "node", "has_children", "hot"];

/** @type {Map<string, boolean>} */
const chosen = new Map();

/**
 * @param {string} view
 * @param {() => TableWidget} widget
 */
export function columnChooser(view, widget) {
  /** @param {Column} column */
  const shows = ({ key, detail }) => chosen.get(`${view} ${key}`) ?? !detail;

  /** @param {Column} column */
  function option(column) {
    const box = h("input", { type: "checkbox" });
    box.checked = shows(column);
    box.addEventListener("change", () => {
      chosen.set(`${view} ${column.key}`, box.checked);
      widget().draw();
    });
    return h("label", { title: column.help }, box, column.title);
  }

  /** @param {Event} event */
  function open(event) {
    const columns = widget().table?.columns.filter(
      ({ key, kind }) => kind !== "color" && key !== "name" && !PLUMBING.includes(key),
    );
    if (columns)
      popup(h("div", { class: "menu", role: "group", "aria-label": "Columns" }, ...columns.map(option)), below(event));
  }
  return { shows, button: button("Columns", open, "columns") };
}
