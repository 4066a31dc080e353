// A chart on the time axis: the header's tracks, and below them the lanes of cores or of threads that are in sight.
import { clamp, fill, h, swatch } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { range, selection, setRange } from "../core/selection.js";
import { state, watch } from "../core/state.js";
import { hideTooltip, showTooltip } from "../widgets/popup.js";
import { trackChooser } from "./chooser.js";
import { listenForGestures, scrollBar } from "./gestures.js";
import { isOnLine, nameAt, spotAt } from "./hit.js";
import { AXIS_PX, layOut } from "./layout.js";
import { middleOf, paintChart, paintOutline, paintWakeArrow } from "./paint.js";
import { Kind, stacksOf } from "./stacks.js";
import { Surface } from "./surface.js";

/** @import {Card, Chart, Query, Span, Track, Waker} from "../core/types.js" */
/** @import {Layout} from "./layout.js" */
/** @import {Spot} from "./hit.js" */
/** @import {Band} from "./stacks.js" */
/** @typedef {{lane: Track, band?: Band, where: Query}} Hit  `where` is the selection, over the column's time. */

/**
 * @typedef {object} TimelineOptions
 * @property {string} label
 * @property {() => Query} query
 * @property {number} [gutter] the room for the tracks' names
 * @property {number} [utilizationHeight] of the first track
 * @property {[number, number]} [laneHeights] the least and the most
 * @property {boolean} [fit] be no taller than its lanes need
 * @property {() => ReadonlySet<number>} [stressed] where there are any, other threads fade
 * @property {() => {lane: number, span: Span, waker?: Waker} | undefined} [outlined] `lane` is its id
 * @property {(waker: Waker) => void} [follow] the arrow from the outlined stretch's waker was clicked
 * @property {(hit: Hit) => Query} [describe] what to ask about a lane's spot under the pointer
 * @property {(hit: Hit, event: PointerEvent) => void} [clicked]
 */

const RIGHT_MARGIN_PX = 16;
const GUTTER_SHARE = 0.3; // of a narrow chart
const LEAST_GUTTER_PX = 130;
const MOST_COLUMNS = 4096;
const SPAN_MARGIN = 0.05; // of its length, on each side of a span that is zoomed to

/** What a question is about, apart from the lanes in sight. @param {Query} query */
const subjectOf = (query) => JSON.stringify({ ...query, first: 0, count: 0, guests: "" });

export class Timeline {
  /** @type {Chart | undefined} */
  #chart;
  /** @type {{chart: Chart, asked: Query} | undefined} the latest answer that had a header */
  #whole;
  /** @type {Layout | undefined} */
  #layout;
  #images = { look: "", ofTracks: /** @type {WeakMap<Track, OffscreenCanvas>} */ (new WeakMap()) };
  /** @type {PointerEvent | undefined} */
  #pointer;
  /** @type {number[] | undefined} from the waker to the outlined lane: x and y of each */
  #wakeArrow;
  /** @type {number | undefined} */
  #revealed;
  #canvas = h("canvas", { role: "img" });
  #overflow = h("div");
  #scroller = h("div", { class: "scroller" }, this.#canvas, this.#overflow);
  #key = h("div", { class: "key" });
  #below = h("span", { class: "lanes-below" });
  #hairline = h("div", { class: "hairline", hidden: "" });
  #chooser = trackChooser(() => this.#chart?.kinds ?? []);

  /** @param {TimelineOptions} options */
  constructor(options) {
    this.options = {
      ...{ gutter: 140, utilizationHeight: 48, laneHeights: /** @type {[number, number]} */ ([10, 44]) },
      ...options,
    };
    const band = listenForGestures(
      this.#canvas,
      () => this.#plot(),
      (event) => this.#click(event),
    );
    const plot = h("div", { class: "plot" }, this.#scroller, this.#hairline, band, this.#chooser, this.#below);
    const style = { "--gutter": `${this.options.gutter}px` };
    this.element = h("div", { class: "timeline", style }, plot, scrollBar(), this.#key);
    this.#canvas.ariaLabel = options.label;
    this.#chooser.hidden = true;

    const refresh = feed(
      this.element,
      "tracks",
      () => this.#question(),
      (chart, asked) => this.#take(chart, asked),
    );
    const redraw = () => (refresh(), this.draw());
    new ResizeObserver(() => requestAnimationFrame(redraw)).observe(this.#scroller);
    this.#scroller.addEventListener("scroll", redraw);
    watch(this.element, () => this.draw());
    this.#listenForHover();
  }

  #plot() {
    const left = clamp(Math.round(this.#scroller.clientWidth * GUTTER_SHARE), LEAST_GUTTER_PX, this.options.gutter);
    return { left, width: Math.max(this.#scroller.clientWidth - left - RIGHT_MARGIN_PX, 16) };
  }

  /** Lanes scroll only at their least height, so that tells which are in sight. */
  #question() {
    const [least] = this.options.laneHeights;
    const scrolled = Math.max(this.#scroller.scrollTop - (this.#layout?.scrollingHeader ?? 0), 0);
    const room = Math.max(this.#scroller.clientHeight - AXIS_PX, 0);
    const columns = Math.min(this.#plot().width, MOST_COLUMNS);
    const query = { ...selection(), tracks: state.tracks, ...this.options.query(), columns };
    const asked = { ...query, first: Math.floor(scrolled / least), count: Math.ceil(room / least) + 1 };
    // The header may count every thread, so it is not asked for again while only the lanes in sight change.
    const whole = this.#whole?.asked;
    const isScroll = whole && subjectOf(whole) === subjectOf(asked) && JSON.stringify(whole) !== JSON.stringify(asked);
    return isScroll ? { ...asked, bare: 1 } : asked;
  }

  /** @type {(answer: Chart, asked: Query) => void} */
  #take(answer, asked) {
    if (!asked.bare || !this.#whole) this.#whole = { chart: answer, asked };
    const { header, key, note } = this.#whole.chart;
    const added = answer.key.filter(({ label }) => !key.some((entry) => entry.label === label));
    const chart = (this.#chart = { ...answer, header, note, key: [...key, ...added] });
    this.#chooser.hidden = chart.kinds.length < 2;
    const entries = chart.key.map(({ label, color, hatched }) => h("span", {}, swatch(color, hatched), label));
    fill(this.#key, ...entries, chart.note && h("em", {}, chart.note));
    this.draw();
    if (!this.options.fit || !this.#layout) return;
    const around = this.element.offsetHeight - this.#scroller.offsetHeight;
    this.element.style.setProperty("--tallest", `${this.#layout.tallest + around}px`);
  }

  draw() {
    const chart = this.#chart;
    if (!chart || !this.element.isConnected) return;
    const { clientWidth, clientHeight: height, scrollTop } = this.#scroller;
    const { utilizationHeight: overviewHeight, laneHeights } = this.options;
    const layout = layOut(chart, { ...this.#plot(), height, scrollTop, overviewHeight, laneHeights, range: range() });
    this.#layout = layout;
    this.element.style.setProperty("--gutter", `${layout.left}px`);
    this.element.style.setProperty("--lanes-top", `${layout.lanesTop}px`);
    this.element.style.setProperty("--lane", `${layout.pitch}px`);
    this.#overflow.style.height = `${Math.ceil(layout.overflow)}px`;
    const inSight = chart.lanes.filter((_, i) => layout.yOf(chart.first + i) + layout.inner / 2 < height).length;
    const below = chart.total - chart.first - inSight;
    this.#below.textContent = below > 0 && layout.overflow > 0 ? `↓ ${below.toLocaleString("en")} more` : "";

    // Until the answer for a new pick comes, the other threads fade.
    const stressed = this.options.stressed?.() ?? new Set();
    const isNamed = (/** @type {number} */ thread) => !stressed.size || stressed.has(thread);
    const isFaint = (/** @type {Band} */ { kind, occupant }) =>
      (kind === Kind.THREAD || kind === Kind.OTHER) && !isNamed(occupant);
    const look = [layout.inner, devicePixelRatio, ...stressed].join();
    if (look !== this.#images.look) this.#images = { look, ofTracks: new WeakMap() };
    const { ofTracks } = this.#images;
    /** @type {(track: Track, pixels: number) => OffscreenCanvas} */
    function imageOf(track, pixels) {
      const image =
        ofTracks.get(track) ??
        stacksOf(track).toImage(chart?.columns ?? 1, Math.round(pixels * devicePixelRatio), isFaint);
      ofTracks.set(track, image);
      return image;
    }
    const scene = { chart, layout, imageOf, isNamed, surface: new Surface(this.#canvas, clientWidth, height) };
    paintChart(scene);
    this.#drawOutlined(scene);
  }

  /** @param {import("./paint_track.js").Scene} scene */
  #drawOutlined(scene) {
    const { chart, layout } = scene;
    /** @param {number | undefined} id */
    function placeOf(id) {
      const index = chart.lanes.findIndex((lane) => lane.id === id);
      return index >= 0 ? chart.first + index : chart.guests.find((guest) => guest.id === id)?.lane;
    }
    const outlined = this.options.outlined?.();
    const [lane, wakerLane] = [placeOf(outlined?.lane), placeOf(outlined?.waker?.thread)];
    this.#wakeArrow = undefined;
    if (!outlined || lane === undefined) return;
    paintOutline(scene, lane, outlined.span);
    if (outlined.waker && wakerLane !== undefined && wakerLane !== lane) {
      const x = layout.xOfTime(outlined.waker.time);
      const edge = middleOf(layout, lane) + (Math.sign(wakerLane - lane) * layout.inner) / 2;
      paintWakeArrow(scene, (this.#wakeArrow = [x, middleOf(layout, wakerLane), x, edge]));
    }
    const isHidden = layout.yOf(lane) < layout.pinnedTo || layout.yOf(lane) + layout.inner > layout.height;
    if (isHidden && this.#revealed !== outlined.lane)
      this.#scroller.scrollTop = layout.scrollingHeader + (lane - 1) * this.options.laneHeights[0];
    this.#revealed = outlined.lane;
  }

  /** @param {PointerEvent} [event] */
  #spot(event) {
    return event && this.#chart && this.#layout && spotAt(this.#chart, this.#layout, event.offsetX, event.offsetY);
  }

  /** @param {PointerEvent} [event] */
  #wakerAt(event) {
    const isOnArrow = event && this.#wakeArrow && isOnLine(this.#wakeArrow, event.offsetX, event.offsetY);
    return isOnArrow ? this.options.outlined?.()?.waker : undefined;
  }

  /** @param {Spot} spot */
  #where({ time }) {
    const { view, trace, dark, threads } = /** @type {Query} */ ({ ...selection(), ...this.options.query() });
    return { view, trace, dark, threads, ...time };
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const [spot, waker] = [this.#spot(event), this.#wakerAt(event)];
    if (waker) this.options.follow?.(waker);
    else if (spot?.span && !spot.span.moment) {
      const length = spot.span.end - spot.span.start;
      setRange(spot.span.start - length * SPAN_MARGIN, length * (1 + 2 * SPAN_MARGIN));
    } else if (spot?.lane && (spot.track === spot.lane || spot.track.overlay)) {
      this.options.clicked?.({ lane: spot.lane, band: spot.band, where: this.#where(spot) }, event);
    }
  }

  /** What the server knows of the spot. A span brings its own card. @param {Spot} spot */
  #describe(spot) {
    const { track, lane, band } = spot;
    if (track === lane) return this.options.describe?.({ lane, band, where: this.#where(spot) }) ?? null;
    if (track.shape === "spans") return null;
    const within = lane && { [lane.kind === "cores" ? "core" : "thread"]: lane.id };
    return { ...this.#where(spot), track: track.kind, track_id: track.id, ...within };
  }

  #listenForHover() {
    /** @type {{about: string, card: Card} | undefined} */
    let answered;
    const trackOf = (/** @type {Query} */ { core, thread, track }) => [core ?? thread, track].join();
    const question = () => {
      const spot = this.#spot(this.#pointer);
      return spot && !this.#wakerAt(this.#pointer) ? this.#describe(spot) : null;
    };
    const show = () => {
      const [waker, span] = [this.#wakerAt(this.#pointer), this.#spot(this.#pointer)?.span];
      const name = this.#pointer && this.#layout && nameAt(this.#layout, this.#pointer.offsetX, this.#pointer.offsetY);
      const asked = question();
      // While the pointer moves along one track, the last answer stands until the next comes.
      const told = asked && answered?.about === trackOf(asked) ? answered.card : undefined;
      const card = waker ? { title: `Go to the waker, ${waker.name}`, lines: [] } : (told ?? span?.card ?? name);
      this.#canvas.style.cursor = waker || (span && !span.moment) ? "pointer" : "";
      if (card && this.#pointer) showTooltip(card, this.#pointer);
      else hideTooltip();
    };
    const refresh = feed(this.#hairline, "detail", question, (card, asked) => {
      answered = { about: trackOf(asked), card };
      show();
    });
    const follow = (/** @type {PointerEvent} */ event) => {
      this.#pointer = event.type === "pointermove" && !event.buttons ? event : undefined;
      this.#hairline.hidden = !this.#pointer || event.offsetX < this.#plot().left;
      this.#hairline.style.left = `${event.offsetX}px`;
      show();
      refresh();
    };
    this.#canvas.addEventListener("pointermove", follow);
    this.#canvas.addEventListener("pointerleave", follow);
  }
}
