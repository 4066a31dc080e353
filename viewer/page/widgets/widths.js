// How wide a table's columns are: as their texts need in the font at hand, or as the user has dragged them.
import { clamp } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";

/** @import {Column, Row} from "../core/types.js" */

const PADDING_PX = 18;
const SWATCH_PX = 26;
const BAR_PX = 72;
const TWISTY_PX = 36; // with the hot path's flame
const WIDEST_TEXT_PX = 420;
const NARROWEST_PX = 36;

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** Digits are set in equal widths. @type {(texts: string[], size: string) => number} */
function widest(texts, size) {
  ruler.font = `${size} ${getComputedStyle(document.body).fontFamily}`;
  const longest = texts.toSorted((a, b) => b.length - a.length).slice(0, 4);
  return Math.ceil(Math.max(0, ...longest.map((text) => ruler.measureText(text.replace(/\d/g, "0")).width)) * 1.04);
}

/** A long title takes two lines. @param {string} title */
function titleWidth(title) {
  const words = title.split(" ");
  const splits = words.map((_, i) => [words.slice(0, i).join(" "), words.slice(i).join(" ")]);
  const ways = title.length > 12 ? splits : [[title]];
  return Math.min(...ways.map((lines) => widest(lines, "500 11.5px"))) + 12;
}

/** A column of a matrix: "to.3", "core.3". @param {string} key */
export const isOfCore = (key) => /\.\d+$/.test(key);

export class Widths {
  /** @type {Map<string, number>} the most that each column has needed, so that widths do not jump about */
  #needed = new Map();

  /** @param {string} table names the widths that the user has dragged */
  constructor(table) {
    this.place = `widths of ${table}`;
  }

  /** @type {(column: Column, index: number, rows: Row[], indent: number) => void} */
  measure(column, index, rows, indent) {
    const { key, kind, title, tree } = column;
    const texts = rows.map((row) => row.texts[index]);
    const before = tree ? TWISTY_PX + indent : kind === "percent" && !isOfCore(key) ? BAR_PX : 0;
    const text = Math.min(widest(texts, "13px"), key === "text" ? Infinity : WIDEST_TEXT_PX);
    const needed = before + text + (kind === "text" ? 12 : index ? 0 : 8);
    const most = Math.max(this.#needed.get(key) ?? titleWidth(title) + PADDING_PX, needed + PADDING_PX);
    this.#needed.set(key, kind === "color" ? SWATCH_PX : most);
  }

  /** @param {Column} column */
  needed = ({ key }) => this.#needed.get(key) ?? 0;

  /** @type {(column: Column) => number | undefined} */
  dragged = ({ key }) => recall(this.place, /** @type {Record<string, number>} */ ({}))[key];

  /** @type {(column: Column, width?: number) => void} */
  drag({ key }, width) {
    remember(this.place, { ...recall(this.place, {}), [key]: width && clamp(Math.round(width), NARROWEST_PX, 4000) });
  }
}
