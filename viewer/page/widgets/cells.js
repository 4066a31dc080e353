// How a table's headers and cells look.
import { clamp, drag, h, swatch } from "../core/dom.js";
import { icon } from "./controls.js";
import { isOfCore } from "./widths.js";

/** @import {Column, Row} from "../core/types.js" */

/**
 * @typedef {object} Look
 * @property {boolean} hot
 * @property {number} [heat] shades a matrix's cells: counts by their share of this
 * @property {boolean[]} links by column
 */

const RESIZE_STEP_PX = 24;

/** @param {Column} column */
const isFigure = ({ kind }) => kind === "figure" || kind === "percent";

/** Figures go down on the first click; names and ids go up. @type {(column: Column, sort: string) => string} */
export function nextSort(column, sort) {
  const [first, second] = isFigure(column) ? ["desc", "asc"] : ["asc", "desc"];
  return `${column.key}:${sort === `${column.key}:${first}` ? second : first}`;
}

/** Dragging it sets the width; a double click leaves that to the texts again. @param {(width?: number) => void} resize */
function resizeHandle(resize) {
  const handle = h("span", { class: "resize", ondblclick: () => resize(undefined) });
  handle.addEventListener("pointerdown", (press) => {
    const width = handle.parentElement?.offsetWidth ?? 0;
    drag(press, ({ x }) => resize(width + x - press.x));
  });
  return handle;
}

/**
 * @param {Column} column
 * @param {string} sort
 * @param {((sort: string) => void) | undefined} sortBy
 * @param {(width?: number) => void} resize
 */
export function headerCell(column, sort, sortBy, resize) {
  const order = { [`${column.key}:asc`]: "ascending", [`${column.key}:desc`]: "descending" }[sort];
  const title = column.kind === "color" ? "" : column.title;
  const cell = h(
    "div",
    {
      role: "columnheader",
      class: column.kind,
      "aria-sort": order,
      "data-key": column.key,
      title: column.help || undefined,
    },
    sortBy && title ? h("button", { onclick: () => sortBy(nextSort(column, sort)) }, title) : title,
    title && resizeHandle(resize),
  );
  cell.addEventListener("keydown", (event) => {
    const by = event.shiftKey && { ArrowLeft: -RESIZE_STEP_PX, ArrowRight: RESIZE_STEP_PX }[event.key];
    if (!by) return;
    event.preventDefault();
    resize(cell.offsetWidth + by);
  });
  return cell;
}

/** @type {(column: Column, row: Row, index: number, look: Look) => HTMLElement} */
export function bodyCell(column, row, index, { hot, heat, links }) {
  const [value, text] = [row.values[index], row.texts[index]];
  const cell = h("div", { role: "gridcell", class: column.kind, "data-key": column.key });
  if (value === null || (value === 0 && isFigure(column))) cell.classList.add("faint");
  if (column.kind === "color") {
    if (value) cell.append(swatch(String(value)));
    return cell;
  }
  if (column.tree) {
    cell.classList.add("tree");
    cell.style.setProperty("--depth", String(row.depth));
    cell.append(h("span", { class: row.open === null ? "leaf" : "twisty" }, row.open !== null && icon("forward")));
    if (hot) cell.append(icon("flame"));
  }
  const isShaded = heat !== undefined && isOfCore(column.key);
  if (isShaded || column.kind === "percent") {
    cell.classList.add(isShaded ? "heat" : "bar");
    const share = Number(value) / (column.kind === "percent" ? 100 : heat || 1);
    cell.style.setProperty("--share", String(clamp(share, 0, 1)));
  }
  cell.append(h("span", links[index] ? { role: "link", "data-column": index } : {}, text));
  return cell;
}
