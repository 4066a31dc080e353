// A table of any length: only the rows in sight are asked for and exist.
import { ask } from "../core/api.js";
import { clamp, fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { beginChoice, watch } from "../core/state.js";
import { bodyCell, headerCell } from "./cells.js";
import { menu } from "./popup.js";
import { sumOf, Widths } from "./widths.js";

/** @import {Column, Query, Row, Table} from "../core/types.js" */
/** @import {Look} from "./cells.js" */
/** @import {MenuItem} from "./popup.js" */
/** @typedef {{ctrlKey: boolean, metaKey: boolean, shiftKey: boolean}} Modifiers */

/**
 * @typedef {object} TableOptions
 * @property {string} label
 * @property {() => Query | null} query
 * @property {string | (() => string)} empty what to say where it has no rows
 * @property {string} [usualSort] the order that its query gives unasked
 * @property {(sort: string) => void} [sortBy]
 * @property {(column: Column) => boolean} [shows] which columns; without it, those for the eye
 * @property {boolean} [heat] shade each figure by its size
 * @property {Widths} [widths] shared with the tables that it lines up with
 * @property {boolean} [fit] be as tall as its rows
 * @property {(row: Row) => boolean} [isSelected]
 * @property {(row: Row) => boolean} [isHot]
 * @property {(row: Row, keys: Modifiers) => void} [select] a click, or Space
 * @property {(ids: number[], keys: Modifiers) => void} [selectMany] with Shift: the rows from the last click to this
 * @property {(row: Row) => void} [open] a double click, or Enter
 * @property {(row: Row) => void} [toggle] folds or unfolds a branch
 * @property {(row: Row) => MenuItem[]} [menu]
 * @property {(columns: Column[], row: Row, index: number) => MenuItem | undefined} [link] where that cell leads
 * @property {(table: Table, asked: Query) => void} [loaded] told of current answers only
 */

const ROW_PX = 26;
const MOST_ROWS = 65536; // in one answer
const INDENTS_PX = 200; // the deeper a tree, the narrower its steps, so that its names keep their room
const MARGINS_PX = 16;
const MOST_STRETCH = 2.5; // beyond it, the eye loses the row between two columns
const TALLEST_PX = 16e6; // browsers lay out nothing much taller
const BLOCK_ROWS = 8; // windows start at multiples of this, so that a short scroll asks nothing

/** @type {(row: Row, place: number, shown: [number, Column][], look: Look) => HTMLElement} */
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
  #sight = { top: 0, width: innerWidth, height: 16 * ROW_PX }; // kept, since reading it from the page would force a layout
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
    this.widths = options.widths ?? new Widths(options.label);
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
      (table, asked, isCurrent) => this.#take(table, asked, isCurrent),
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
    const { scrollTop: top, clientWidth: width, clientHeight } = this.scroller;
    const isResized = width !== this.#sight.width;
    this.#sight = { top, width, height: Math.max(clientHeight, this.#sight.height) };
    if (isResized) requestAnimationFrame(() => this.draw());
    this.refresh();
  }

  /** @type {(table: Table, asked: Query, isCurrent: boolean) => void} */
  #take(table, asked, isCurrent) {
    if (this.table && (asked.sort ?? "") !== this.#sort) this.scroller.scrollTop = 0;
    // The cursor stays with its row, and goes when that does.
    const key = this.cursorRow()?.key;
    const place = table.rows.findIndex((row) => row.key === key);
    if (key !== undefined && table.first === this.table?.first) this.#cursor = place < 0 ? -1 : table.first + place;
    this.table = table;
    this.#sort = String(asked.sort ?? "");
    this.draw(); // first, since what is told of the answer may change the state, which marks the rows
    if (isCurrent) this.options.loaded?.(table, asked);
    if (isCurrent && table.found !== null) this.#moveCursor(table.found, 3);
  }

  draw() {
    const { table, options } = this;
    if (!table) return;
    const shown = [...table.columns.entries()].filter(([, column]) => options.shows?.(column) ?? !column.detail);
    this.#drawHead(table, shown);
    this.#drawRows(table, shown);
    this.#body.style.height = `${Math.min(table.total * ROW_PX, TALLEST_PX)}px`;
    this.scroller.ariaRowCount = String(table.total);
    const empty = typeof options.empty === "string" ? options.empty : options.empty();
    const beyond = table.total - Math.floor(TALLEST_PX / ROW_PX);
    const rest = beyond > 0 ? `${beyond.toLocaleString("en")} more rows do not fit; zoom in, or search.` : "";
    this.#empty.textContent = table.total ? rest : empty;
    this.#markRows();
  }

  /**
   * A row that has not changed stays: scrolling lays out only the new ones, and no click is lost to a redraw.
   * @type {(table: Table, shown: [number, Column][]) => void}
   */
  #drawRows(table, shown) {
    const { isHot, heat, link } = this.options;
    const old = this.#drawn;
    this.#drawn = new Map();
    const keys = shown.map(([, { key }]) => key);
    table.rows.forEach((row, i) => {
      const links = link ? table.columns.map((_, index) => Boolean(link(table.columns, row, index))) : [];
      const look = { hot: isHot?.(row) ?? row.marked, heat: heat ? table.most : undefined, links };
      const shows = JSON.stringify([table.first + i, row, look, keys]);
      this.#drawn.set(shows, old.get(shows) ?? rowElement(row, table.first + i, shown, look));
    });
    for (const [shows, element] of old) if (!this.#drawn.has(shows)) element.remove();
    [...this.#drawn.values()].forEach((element, i) => {
      if (!element.parentNode) this.#body.insertBefore(element, this.#body.children[i] ?? null);
    });
  }

  /** @type {(table: Table, shown: [number, Column][]) => void} */
  #layOutColumns(table, shown) {
    const { heat, select, fit } = this.options;
    this.#deepest = Math.max(this.#deepest, ...table.rows.map(({ depth }) => depth));
    const indent = clamp(Math.floor(INDENTS_PX / this.#deepest), 3, 14);
    for (const [index, column] of shown) this.widths.measure(column, index, table.rows, indent * this.#deepest);
    const columns = shown.map(([, column]) => column);
    // A tree of functions or a text of source takes all the room; otherwise each column has its part.
    const wide = columns.find(({ tree, key }) => (tree && select) || key === "text" || (fit && key === "name"));
    const stretch = (/** @type {Column} */ column) =>
      heat || column.kind === "color" || this.widths.dragged(column) || (wide && column !== wide)
        ? 0
        : column.kind === "text"
          ? 1.6
          : 1;
    const { widths, hasBars } = this.widths.within(columns, this.#sight.width - MARGINS_PX);
    const tracks = widths.map((width, i) =>
      stretch(columns[i]) ? `minmax(${width}px, ${width * stretch(columns[i])}fr)` : `${width}px`,
    );
    this.scroller.style.setProperty("--least-width", `${sumOf(widths) + MARGINS_PX}px`);
    this.scroller.style.setProperty("--most-width", wide ? "100%" : `${sumOf(widths) * MOST_STRETCH}px`);
    this.scroller.classList.toggle("barless", !hasBars);
    this.scroller.style.setProperty("--columns", tracks.join(" "));
    this.scroller.style.setProperty("--indent", `${indent}px`);
  }

  /** @type {(table: Table, shown: [number, Column][]) => void} */
  #drawHead(table, shown) {
    const { usualSort, sortBy } = this.options;
    this.#layOutColumns(table, shown);
    const columns = shown.map(([, column]) => column);
    const sort = this.#sort || usualSort || "";
    const shows = JSON.stringify([sort, columns]);
    if (shows === this.#headShows) return;
    const focused = [...this.#head.children].findIndex((cell) => cell.contains(document.activeElement));
    /** @type {(column: Column) => (width?: number) => void} */
    const resize = (column) => (width) => (this.widths.drag(column, width), this.draw());
    fill(this.#head, ...columns.map((column) => headerCell(column, sort, sortBy, resize(column))));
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
      const [ids, isLatest] = [/** @type {number[]} */ ([]), beginChoice()];
      for (let from = first; from < first + count; from += MOST_ROWS) {
        const rest = { first: from, count: Math.min(first + count - from, MOST_ROWS), bare: true };
        const { rows } = await ask("table", { ...query(), ...rest });
        for (const { id } of rows) if (id !== null) ids.push(id);
      }
      if (isLatest()) selectMany(ids, keys);
    } else if (row) {
      this.#anchor = this.#cursor;
      select?.(row, keys);
    }
  }

  /** Its links too, so that the keyboard reaches them. @param {Row} row */
  #menuOf(row) {
    const columns = this.table?.columns ?? [];
    const links = columns.flatMap((column, index) => {
      const isShown = this.options.shows?.(column) ?? !column.detail;
      return (isShown && this.options.link?.(columns, row, index)) || [];
    });
    const distinct = new Map(links.map((link) => [link.label, link]));
    return [...(this.options.menu?.(row) ?? []), ...distinct.values()];
  }

  /** @param {MouseEvent} event */
  #mouse(event) {
    const target = /** @type {Element} */ (event.target);
    this.#cursor = Number(target.closest("[role=row]")?.ariaRowIndex) - 1;
    const row = this.cursorRow();
    if (!row) return;
    this.#markRows();
    if (event.type === "contextmenu") {
      if (this.#menuOf(row).length) event.preventDefault();
      menu(this.#menuOf(row), event);
    } else if (target instanceof HTMLElement && target.dataset.column) {
      if (event.type === "click")
        this.options.link?.(this.table?.columns ?? [], row, Number(target.dataset.column))?.run();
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
      menu(this.#menuOf(row), { x: x + 40, y: bottom });
    } else return;
    event.preventDefault();
  }
}
