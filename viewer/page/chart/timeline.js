// A chart on the time axis: utilization, and below it the lanes of cores or of threads that are in sight.
import { clamp, fill, h, swatch } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { isReport } from "../core/report.js";
import { range, rangeLength, selection } from "../core/selection.js";
import { watch } from "../core/state.js";
import { hideTooltip, showTooltip } from "../widgets/popup.js";
import { listenForGestures, scrollBar } from "./gestures.js";
import { AXIS_PX, MARKS_PX, paintLanes, paintOutline, paintOverview } from "./paint.js";
import { Kind, Stacks } from "./stacks.js";
import { Surface } from "./surface.js";

/** @import {Chart, Lane, Query, Span} from "../core/types.js" */
/** @import {Band} from "./stacks.js" */
/** @typedef {{lane: Lane, band?: Band, where: Query}} Hit  `where` is the trace and the column's time. */

/**
 * @typedef {object} TimelineOptions
 * @property {string} label
 * @property {() => Query} query
 * @property {number} [gutter] the room for the lanes' names
 * @property {number} [utilizationHeight]
 * @property {[number, number]} [laneHeights] the least and the most
 * @property {boolean} [fit] be no taller than its lanes need
 * @property {() => ReadonlySet<number>} [stressed] where there are any, other threads fade
 * @property {() => {lane: number, span: Span} | undefined} [outlined]
 * @property {(hit: Hit) => Query} [describe] what to ask about the spot under the pointer
 * @property {(hit: Hit, event: PointerEvent) => void} [clicked]
 */

const RIGHT_MARGIN_PX = 16;
const MOST_COLUMNS = 4096;

export class Timeline {
  /** @type {Chart | undefined} */
  #chart;
  /** @type {Stacks[]} */
  #stacks = [];
  /** @type {{look: string, lanes: OffscreenCanvas[]}} */
  #images = { look: "", lanes: [] };
  /** @type {PointerEvent | undefined} */
  #pointer;
  #canvas = h("canvas", { role: "img" });
  #overflow = h("div");
  #scroller = h("div", { class: "scroller" }, this.#canvas, this.#overflow);
  #key = h("div", { class: "key" });
  #hairline = h("div", { class: "hairline", hidden: "" });

  /** @param {TimelineOptions} options */
  constructor(options) {
    this.options = { gutter: 140, utilizationHeight: 48, laneHeights: [10, 44], ...options };
    const band = listenForGestures(
      this.#canvas,
      () => this.#plot(),
      (event) => this.#click(event),
    );
    const plot = h("div", { class: "plot" }, this.#scroller, this.#hairline, band);
    this.element = h(
      "div",
      { class: "timeline", style: { "--gutter": `${this.options.gutter}px` } },
      plot,
      scrollBar(),
      this.#key,
    );
    this.#canvas.ariaLabel = options.label;

    const refresh = feed(
      this.element,
      "chart",
      () => this.#question(),
      (chart) => this.#take(chart),
    );
    const redraw = () => (refresh(), this.draw());
    new ResizeObserver(() => requestAnimationFrame(redraw)).observe(this.#scroller);
    this.#scroller.addEventListener("scroll", redraw);
    watch(this.element, () => this.draw());
    this.#listenForHover();
  }

  #plot() {
    const left = this.options.gutter;
    return { left, width: Math.max(this.#scroller.clientWidth - left - RIGHT_MARGIN_PX, 16) };
  }

  /** Lanes scroll only at their least height, so that tells which are in sight. */
  #question() {
    const [least] = this.options.laneHeights;
    const room = Math.max(this.#scroller.clientHeight - AXIS_PX - this.options.utilizationHeight, 0);
    const lanes = { first: Math.floor(this.#scroller.scrollTop / least), count: Math.ceil(room / least) + 1 };
    return { ...selection(), ...this.options.query(), columns: Math.min(this.#plot().width, MOST_COLUMNS), ...lanes };
  }

  /** @param {Chart} chart */
  #take(chart) {
    this.#chart = chart;
    this.#stacks = chart.lanes.map((lane) => new Stacks(lane.stacks));
    this.#images = { look: "", lanes: [] };
    const entries = chart.key.map(({ label, color, hatched }) => h("span", {}, swatch(color, hatched), label));
    fill(this.#key, ...entries, chart.note && h("em", {}, chart.note));
    const tallest = this.#layout(chart).lanesTop + chart.total * this.options.laneHeights[1];
    if (this.options.fit)
      this.element.style.setProperty(
        "--tallest",
        `${tallest + this.element.offsetHeight - this.#scroller.offsetHeight}px`,
      );
    this.draw();
  }

  /** @param {Chart} chart */
  #layout(chart) {
    const { left, width } = this.#plot();
    const { utilizationHeight, laneHeights } = this.options;
    const { clientHeight: height, scrollTop } = this.#scroller;
    const lanesTop = AXIS_PX + utilizationHeight + 8 + (chart.marks.length ? MARKS_PX : 0);
    const laneHeight = clamp(Math.floor((height - lanesTop) / chart.total), laneHeights[0], laneHeights[1]);
    const columnWidth = ((chart.range.end - chart.range.start) / chart.columns / rangeLength()) * width;
    const origin = left + ((chart.range.start - range().start) / rangeLength()) * width;
    return {
      ...{ left, width, height, utilizationHeight, lanesTop, laneHeight },
      laneGap: laneHeight < 16 ? 1 : laneHeight < 30 ? 3 : 4,
      xOf: (/** @type {number} */ column) => origin + column * columnWidth,
      yOf: (/** @type {number} */ lane) => lanesTop + lane * laneHeight - scrollTop,
    };
  }

  draw() {
    const chart = this.#chart;
    if (!chart || !this.element.isConnected) return;
    const layout = this.#layout(chart);
    const scene = { chart, layout, surface: new Surface(this.#canvas, this.#scroller.clientWidth, layout.height) };
    this.element.style.setProperty("--lanes-top", `${layout.lanesTop}px`);
    this.element.style.setProperty("--lane", `${layout.laneHeight}px`);
    const hidden = chart.total && layout.lanesTop + chart.total * layout.laneHeight - layout.height;
    this.#overflow.style.height = `${Math.max(hidden, 0)}px`;

    const stressed = this.options.stressed?.() ?? new Set();
    const isStressed = (/** @type {number} */ thread) => !stressed.size || stressed.has(thread);
    // The server blends only picked threads. A report's blends were made before anything was picked.
    const isFaint = (/** @type {Band} */ { kind, occupant }) =>
      kind >= Kind.THREAD && (kind !== Kind.BLEND || isReport) && !isStressed(occupant);
    const rows = Math.round((layout.laneHeight - layout.laneGap) * devicePixelRatio);
    const look = [rows, ...stressed].join();
    if (look !== this.#images.look) this.#images = { look, lanes: [] };
    paintOverview(scene);
    paintLanes(
      scene,
      (i) => (this.#images.lanes[i] ??= this.#stacks[i].toImage(chart.columns, rows, isFaint)),
      isStressed,
    );
    const outlined = this.options.outlined?.();
    if (outlined) paintOutline(scene, outlined.lane, outlined.span);
  }

  /** @type {(event: PointerEvent) => Hit | undefined} */
  #hit({ offsetX: x, offsetY: y }) {
    const chart = this.#chart;
    if (!chart) return undefined;
    const { left, lanesTop, laneHeight, laneGap, xOf, yOf } = this.#layout(chart);
    const column = Math.floor((x - xOf(0)) / (xOf(1) - xOf(0)));
    const index = Math.floor((y - yOf(chart.first)) / laneHeight);
    const lane = chart.lanes[index];
    if (!lane || x < left || y < lanesTop || column < 0 || column >= chart.columns) return undefined;
    const band = this.#stacks[index].bandAt(
      column,
      Math.max(1 - (y - yOf(chart.first + index)) / (laneHeight - laneGap), 0),
    );
    const timeOf = (/** @type {number} */ at) =>
      chart.range.start + Math.floor(((chart.range.end - chart.range.start) * at) / chart.columns);
    const { trace, dark } = { ...selection(), ...this.options.query() };
    return {
      lane,
      band,
      where: { trace, dark, start: timeOf(column), end: Math.max(timeOf(column + 1), timeOf(column) + 1) },
    };
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const hit = this.#hit(event);
    if (hit) this.options.clicked?.(hit, event);
  }

  #listenForHover() {
    const question = () => {
      const hit = this.#pointer && this.#hit(this.#pointer);
      if (!hit) hideTooltip();
      return (hit && this.options.describe?.(hit)) ?? null;
    };
    /** @type {import("../core/types.js").Card | undefined} */
    let card;
    const show = () => card && this.#pointer && question() && showTooltip(card, this.#pointer);
    const refresh = feed(this.#hairline, "detail", question, (answer) => ((card = answer), show()));
    const follow = (/** @type {PointerEvent} */ event) => {
      this.#pointer = event.type === "pointermove" && !event.buttons ? event : undefined;
      if (!this.#pointer) hideTooltip();
      this.#hairline.hidden = !this.#pointer || event.offsetX < this.options.gutter;
      this.#hairline.style.left = `${event.offsetX}px`;
      show();
      refresh();
    };
    this.#canvas.addEventListener("pointermove", follow);
    this.#canvas.addEventListener("pointerleave", follow);
  }
}
