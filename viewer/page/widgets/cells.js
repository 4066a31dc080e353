// How a table's headers and cells look.
import { clamp, h, swatch } from "../core/dom.js";
import { icon } from "./controls.js";

/** @import {Column, Row} from "../core/types.js" */

const LETTER_PX = 7;
const DEEPEST_INDENT = 100;

/** @param {Column} column */
const isFigure = ({ kind }) => kind === "figure" || kind === "percent";

/** A column of a matrix: "to.3", "core.3". @param {string} key */
const isOfCore = (key) => /\.\d+$/.test(key);

/** Figures go down on the first click; names and ids go up. @type {(column: Column, sort: string) => string} */
export function nextSort(column, sort) {
  const [first, second] = isFigure(column) ? ["desc", "asc"] : ["asc", "desc"];
  return `${column.key}:${sort === `${column.key}:${first}` ? second : first}`;
}

/**
 * The least, in pixels. A long title takes two lines.
 * @param {Column} column
 * @param {number} letters of its longest text so far
 */
export function columnWidth({ key, kind, title }, letters) {
  if (kind === "color") return 26;
  const longestWord = Math.max(...title.split(" ").map((word) => word.length));
  const titleLetters = title.length > 12 ? Math.max(title.length / 2 + 2, longestWord) : title.length;
  const least = kind === "text" ? 16 : kind === "percent" && !isOfCore(key) ? 17 : 0;
  return Math.max(titleLetters + 1.5, clamp(letters, 2, 36), least) * LETTER_PX + 20;
}

/** @type {(column: Column, sort: string, sortBy?: (sort: string) => void) => HTMLElement} */
export function headerCell(column, sort, sortBy) {
  const order = { [`${column.key}:asc`]: "ascending", [`${column.key}:desc`]: "descending" }[sort];
  const title = column.kind === "color" ? "" : column.title;
  return h(
    "div",
    {
      role: "columnheader",
      class: column.kind,
      "aria-sort": order,
      "data-key": column.key,
      title: column.help || undefined,
    },
    sortBy && title ? h("button", { onclick: () => sortBy(nextSort(column, sort)) }, title) : title,
  );
}

/**
 * @param {Column} column
 * @param {Row} row
 * @param {number} index of the column
 * @param {{hot: boolean, heat?: number}} look with `heat`, a matrix's cells are shaded: counts by their share of it
 */
export function bodyCell(column, row, index, { hot, heat }) {
  const [value, text] = [row.values[index], row.texts[index]];
  const cell = h("div", { role: "gridcell", class: column.kind, "data-key": column.key });
  if (value === null || (value === 0 && isFigure(column))) cell.classList.add("faint");
  if (column.kind === "color") {
    if (value) cell.append(swatch(String(value)));
    return cell;
  }
  if (column.tree) {
    cell.classList.add("tree");
    cell.style.setProperty("--depth", String(Math.min(row.depth, DEEPEST_INDENT)));
    cell.append(h("span", { class: row.open === null ? "leaf" : "twisty" }, row.open !== null && icon("forward")));
    if (hot) cell.append(icon("flame"));
  }
  const isShaded = heat !== undefined && isOfCore(column.key);
  if (isShaded || column.kind === "percent") {
    cell.classList.add(isShaded ? "heat" : "bar");
    cell.style.setProperty(
      "--share",
      String(clamp(Number(value) / (column.kind === "percent" ? 100 : heat || 1), 0, 1)),
    );
  }
  cell.append(h("span", { title: text.length > 24 ? text : undefined }, text));
  return cell;
}
