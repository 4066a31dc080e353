// A table of any length: only the rows in sight are asked for and exist.
import { ask } from "../core/api.js";
import { clamp, fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { watch } from "../core/state.js";
import { bodyCell, columnWidth, headerCell } from "./cells.js";
import { menu } from "./popup.js";

/** @import {Column, Query, Row, Table} from "../core/types.js" */
/** @import {MenuItem} from "./popup.js" */
/** @typedef {{ctrlKey: boolean, metaKey: boolean, shiftKey: boolean}} Modifiers */

/**
 * @typedef {object} TableOptions
 * @property {string} label
 * @property {() => Query | null} query
 * @property {string} empty what to say where it has no rows
 * @property {string} [usualSort] the order that its query gives unasked
 * @property {(sort: string) => void} [sortBy]
 * @property {(column: Column) => boolean} [shows] which columns; without it, those for the eye
 * @property {boolean} [heat] shade each figure by its size
 * @property {boolean} [fit] be as tall as its rows
 * @property {(row: Row) => boolean} [isSelected]
 * @property {(row: Row) => boolean} [isHot]
 * @property {(row: Row, keys: Modifiers) => void} [select] a click, or Space
 * @property {(ids: number[], keys: Modifiers) => void} [selectMany] with Shift: the rows from the last click to this
 * @property {(row: Row) => void} [open] a double click, or Enter
 * @property {(row: Row) => void} [toggle] folds or unfolds a branch
 * @property {(row: Row) => MenuItem[]} [menu]
 * @property {(table: Table, asked: Query) => void} [loaded]
 */

const ROW_PX = 26;
const MOST_ROWS = 65536; // in one answer
const INDENTS_PX = 200; // the deeper a tree, the narrower its steps, so that its names keep their room
const BLOCK_ROWS = 8; // windows start at multiples of this, so that a short scroll asks nothing

/** @type {(row: Row, place: number, shown: [number, Column][], look: {hot: boolean, heat?: number}) => HTMLElement} */
const rowElement = (row, place, shown, look) =>
  h(
    "div",
    {
      role: "row",
      class: look.hot ? "hot" : undefined,
      "aria-expanded": row.open ?? undefined,
      "aria-rowindex": place + 1,
      style: { top: `${place * ROW_PX}px` },
    },
    ...shown.map(([index, column]) => bodyCell(column, row, index, look)),
  );

export class TableWidget {
  /** @type {Table | undefined} */
  table;
  /** @type {Map<string, number>} the longest text that each column has had: widths do not jump about */
  #letters = new Map();
  #sight = { top: 0, height: 16 * ROW_PX }; // kept, since reading it from the page would force a layout
  /** @type {Map<string, HTMLElement>} the rows on the page, by all that they show */
  #drawn = new Map();
  #deepest = 1;
  #sort = "";
  #cursor = -1;
  #anchor = 0;
  #headShows = "";
  #head = h("div", { class: "head", role: "row" });
  #body = h("div", { class: "body", role: "rowgroup" });
  #empty = h("p", { class: "notice" });

  /** @param {TableOptions} options */
  constructor(options) {
    this.options = options;
    const role = options.toggle ? "treegrid" : "grid";
    this.scroller = h(
      "div",
      { class: "scroller", role, tabindex: 0, "aria-label": options.label },
      this.#head,
      this.#body,
      this.#empty,
    );
    this.element = h("div", { class: "table" }, this.scroller);
    this.element.classList.toggle("fit", Boolean(options.fit));
    this.element.classList.toggle("selectable", Boolean(options.select));
    this.refresh = feed(
      this.element,
      "table",
      () => this.#question(),
      (table, asked) => this.#take(table, asked),
    );
    this.scroller.addEventListener("scroll", () => this.#measure());
    new ResizeObserver(() => this.#measure()).observe(this.scroller);
    this.scroller.addEventListener("keydown", (event) => this.#key(event));
    for (const kind of /** @type {const} */ (["click", "dblclick", "contextmenu"]))
      this.#body.addEventListener(kind, (event) => this.#mouse(event));
    watch(this.element, () => this.#markRows());
  }

  #question() {
    const query = this.options.query();
    const first = Math.max(Math.floor(this.#sight.top / ROW_PX / BLOCK_ROWS) - 1, 0) * BLOCK_ROWS;
    return query && { ...query, first, count: (Math.ceil(this.#sight.height / ROW_PX / BLOCK_ROWS) + 3) * BLOCK_ROWS };
  }

  #measure() {
    this.#sight = { top: this.scroller.scrollTop, height: Math.max(this.scroller.clientHeight, this.#sight.height) };
    this.refresh();
  }

  /** @type {(table: Table, asked: Query) => void} */
  #take(table, asked) {
    if (this.table && (asked.sort ?? "") !== this.#sort) this.scroller.scrollTop = 0;
    this.table = table;
    this.#sort = String(asked.sort ?? "");
    this.options.loaded?.(table, asked);
    this.draw();
    if (table.found !== null) this.#moveCursor(table.found, 3);
  }

  draw() {
    const { table, options } = this;
    if (!table) return;
    const shown = [...table.columns.entries()].filter(([, column]) => options.shows?.(column) ?? !column.detail);
    this.#drawHead(table, shown);
    this.#drawRows(table, shown);
    this.#body.style.height = `${table.total * ROW_PX}px`;
    this.scroller.ariaRowCount = String(table.total);
    this.#empty.textContent = table.total ? "" : options.empty;
    this.#markRows();
  }

  /**
   * A row that has not changed stays: scrolling lays out only the new ones, and no click is lost to a redraw.
   * @type {(table: Table, shown: [number, Column][]) => void}
   */
  #drawRows(table, shown) {
    const { isHot, heat } = this.options;
    const old = this.#drawn;
    this.#drawn = new Map();
    const keys = shown.map(([, { key }]) => key);
    table.rows.forEach((row, i) => {
      const look = { hot: isHot?.(row) ?? row.marked, heat: heat ? table.most : undefined };
      const shows = JSON.stringify([table.first + i, row, look, keys]);
      this.#drawn.set(shows, old.get(shows) ?? rowElement(row, table.first + i, shown, look));
    });
    for (const [shows, element] of old) if (!this.#drawn.has(shows)) element.remove();
    [...this.#drawn.values()].forEach((element, i) => {
      if (!element.parentNode) this.#body.insertBefore(element, this.#body.children[i] ?? null);
    });
  }

  /** @type {(table: Table, shown: [number, Column][]) => void} */
  #drawHead(table, shown) {
    const { heat, usualSort, sortBy, select, fit } = this.options;
    for (const [index, { key }] of shown)
      this.#letters.set(
        key,
        Math.max(this.#letters.get(key) ?? 0, ...table.rows.map((row) => row.texts[index].length)),
      );
    const columns = shown.map(([, column]) => column);
    // A tree of functions or a text of source takes all the room; otherwise each column has its part.
    const wide = columns.find(({ tree, key }) => (tree && select) || key === "text" || (fit && key === "name"));
    const stretch = (/** @type {Column} */ column) =>
      heat || column.kind === "color" || (wide && column !== wide) ? 0 : column.kind === "text" ? 1.6 : 1;
    const widths = columns.map((column) => columnWidth(column, this.#letters.get(column.key) ?? 0));
    const tracks = widths.map((width, i) =>
      stretch(columns[i]) ? `minmax(${width}px, ${width * stretch(columns[i])}fr)` : `${width}px`,
    );
    this.scroller.style.setProperty("--least-width", `${widths.reduce((sum, width) => sum + width, 0)}px`);
    this.scroller.style.setProperty("--columns", tracks.join(" "));
    this.#deepest = Math.max(this.#deepest, ...table.rows.map(({ depth }) => depth));
    this.scroller.style.setProperty("--indent", `${clamp(Math.floor(INDENTS_PX / this.#deepest), 3, 14)}px`);
    const sort = this.#sort || usualSort || "";
    const shows = JSON.stringify([sort, columns]);
    if (shows === this.#headShows) return;
    const focused = [...this.#head.children].findIndex((cell) => cell.contains(document.activeElement));
    fill(this.#head, ...columns.map((column) => headerCell(column, sort, sortBy)));
    this.#head.children[focused]?.querySelector("button")?.focus();
    this.#headShows = shows;
  }

  #markRows() {
    this.table?.rows.forEach((row, i, rows) => {
      const element = this.#body.children[i];
      element.ariaSelected = String(this.options.isSelected?.(row) ?? false);
      element.classList.toggle("cursor", rows[i] === this.cursorRow());
    });
  }

  /** The row that was last clicked or moved to, while it is in sight. */
  cursorRow() {
    return this.table?.rows[this.#cursor - this.table.first];
  }

  /** @type {(index: number, marginRows?: number) => void} */
  #moveCursor(index, marginRows = 0) {
    this.#cursor = clamp(index, 0, (this.table?.total ?? 1) - 1);
    const room = this.scroller.clientHeight - this.#head.offsetHeight;
    const [top, bottom] = [(this.#cursor - marginRows) * ROW_PX, (this.#cursor + 1 + marginRows) * ROW_PX];
    this.scroller.scrollTop = clamp(this.scroller.scrollTop, bottom - room, top);
    this.#markRows();
    this.#measure();
  }

  /** @param {Modifiers} keys */
  async #select(keys) {
    const { select, selectMany, query } = this.options;
    const row = this.cursorRow();
    if (keys.shiftKey && selectMany) {
      const [first, count] = [Math.min(this.#anchor, this.#cursor), Math.abs(this.#anchor - this.#cursor) + 1];
      const ids = [];
      for (let from = first; from < first + count; from += MOST_ROWS) {
        const rest = { first: from, count: Math.min(first + count - from, MOST_ROWS), bare: true };
        const { rows } = await ask("table", { ...query(), ...rest });
        for (const { id } of rows) if (id !== null) ids.push(id);
      }
      selectMany(ids, keys);
    } else if (row) {
      this.#anchor = this.#cursor;
      select?.(row, keys);
    }
  }

  /** @param {MouseEvent} event */
  #mouse(event) {
    const target = /** @type {Element} */ (event.target);
    this.#cursor = Number(target.closest("[role=row]")?.ariaRowIndex) - 1;
    const row = this.cursorRow();
    if (!row) return;
    this.#markRows();
    if (event.type === "contextmenu") {
      if (this.options.menu) event.preventDefault();
      menu(this.options.menu?.(row) ?? [], event);
    } else if (target.closest(".twisty")) {
      if (event.type === "click") this.options.toggle?.(row);
    } else if (event.type === "dblclick") this.options.open?.(row);
    else this.#select(event);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.target !== this.scroller || event.altKey) return;
    const { open, toggle, selectMany } = this.options;
    const row = this.cursorRow();
    const page = Math.floor(this.scroller.clientHeight / ROW_PX) - 2;
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (by) {
      this.#moveCursor((this.#cursor >= 0 ? this.#cursor : -1) + by);
      if (event.shiftKey && selectMany) this.#select(event);
    } else if (!row) return;
    else if (event.key === "Enter" && open) open(row);
    else if (event.key === " " || event.key === "Enter") this.#select(event);
    else if (toggle && (event.key === "ArrowRight" || event.key === "ArrowLeft")) {
      if (row.open === (event.key === "ArrowLeft")) toggle(row);
    } else if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) {
      const { x, bottom } = this.#body.querySelector(".cursor")?.getBoundingClientRect() ?? new DOMRect();
      menu(this.options.menu?.(row) ?? [], { x: x + 40, y: bottom });
    } else return;
    event.preventDefault();
  }
}
