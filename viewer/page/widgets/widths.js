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
const NAME_SHARE = 0.55; // the most of the table's width that the name takes unasked, since it stays put
const LEAST_FOR_BARS_PX = 700; // in a table that scrolls sideways anyway
const SQUEEZED_NAME_PX = 200;
const SQUEEZED_TEXT_PX = 145; // a thread's name stays whole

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

/** @param {Column} column */
const hasBar = ({ kind, key }) => kind === "percent" && !isOfCore(key);

/** @param {number[]} widths */
export const sumOf = (widths) => widths.reduce((sum, width) => sum + width, 0);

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
    const before = tree ? TWISTY_PX + indent : hasBar(column) ? BAR_PX : 0;
    const text = Math.min(widest(texts, "13px"), key === "text" ? Infinity : WIDEST_TEXT_PX);
    const needed = before + text + (kind === "text" ? 12 : index ? 0 : 8);
    const most = Math.max(this.#needed.get(key) ?? titleWidth(title) + PADDING_PX, needed + PADDING_PX);
    this.#needed.set(key, kind === "color" ? SWATCH_PX : most);
  }

  /**
   * Where that spares scrolling sideways, long texts are cut, and failing that the bars go too.
   * @type {(columns: Column[], room: number) => {widths: number[], hasBars: boolean}}
   */
  within(columns, room) {
    const name = columns.find(({ kind }) => kind !== "color");
    const needed = (/** @type {Column} */ column) =>
      Math.min(
        this.#needed.get(column.key) ?? 0,
        column === name && column.kind === "text" ? Math.round(room * NAME_SHARE) : Infinity,
      );
    const usual = columns.map((column) => this.dragged(column) ?? needed(column));
    /** @type {(column: Column, width: number) => number} */
    const atLeast = ({ title }, width) => Math.max(width, titleWidth(title) + PADDING_PX);
    /** @type {(column: Column, width: number, nameShare: number) => number} */
    const spare = (column, width, nameShare) => {
      if (column.kind !== "text" || column.key === "text" || this.dragged(column)) return 0;
      const kept = column === name ? Math.max(SQUEEZED_NAME_PX, room * nameShare) : SQUEEZED_TEXT_PX;
      return Math.max(width - atLeast(column, kept), 0);
    };
    const barless = columns.map((each, i) =>
      hasBar(each) && !this.dragged(each) ? atLeast(each, usual[i] - BAR_PX + PADDING_PX) : usual[i],
    );
    for (const widths of sumOf(usual) > room ? [usual, barless] : []) {
      const spares = columns.map((column, i) => spare(column, widths[i], widths === usual ? 0.45 : 0.33));
      const share = Math.max(sumOf(widths) - room, 0) / (sumOf(spares) || Number.MIN_VALUE);
      if (share <= 1)
        return { widths: widths.map((width, i) => Math.floor(width - share * spares[i])), hasBars: widths === usual };
    }
    return sumOf(usual) > room && room < LEAST_FOR_BARS_PX
      ? { widths: barless, hasBars: false }
      : { widths: usual, hasBars: true };
  }

  /** @type {(column: Column) => number | undefined} */
  dragged = ({ key }) => recall(this.place, /** @type {Record<string, number>} */ ({}))[key];

  /** @type {(column: Column, width?: number) => void} */
  drag({ key }, width) {
    remember(this.place, { ...recall(this.place, {}), [key]: width && clamp(Math.round(width), NARROWEST_PX, 4000) });
  }
}
