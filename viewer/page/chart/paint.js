// Paints a chart: the time axis, utilization, marks, the lanes and the hops between them.
import { fromBase64 } from "../core/base64.js";
import { clamp } from "../core/dom.js";
import { snap } from "./surface.js";

/** @import {Chart, Lane, Span} from "../core/types.js" */
/** @import {Surface} from "./surface.js" */

export const AXIS_PX = 24;
export const MARKS_PX = 20;

/**
 * @typedef {object} Layout
 * @property {number} left of the plot
 * @property {number} width of the plot
 * @property {number} height of the whole chart
 * @property {number} utilizationHeight
 * @property {number} lanesTop
 * @property {number} laneHeight with the space below it
 * @property {number} laneGap
 * @property {(column: number) => number} xOf an answer for an earlier range is stretched to fit this one
 * @property {(lane: number) => number} yOf
 */

/** @typedef {{surface: Surface, chart: Chart, layout: Layout}} Scene */

/** @param {Scene} scene */
const recordedWidth = ({ chart, layout }) => Math.min(layout.xOf(chart.trace_end) - layout.left, layout.width);

/** @param {Scene} scene */
function paintAxis({ surface, chart, layout }) {
  const { border, muted } = surface.inks;
  for (const { at, label } of chart.ticks) {
    surface.box(border, layout.xOf(at), 6, 1, layout.height);
    if (layout.xOf(at) + label.length * 6.5 + 5 < layout.left + layout.width)
      surface.text(label, layout.xOf(at) + 5, AXIS_PX / 2, { color: muted });
  }
}

/** @type {(scene: Scene, encoded: string, color: string, alpha: number) => void} */
function paintArea({ surface: { context }, chart, layout }, encoded, color, alpha) {
  const heights = fromBase64(encoded);
  const base = AXIS_PX + layout.utilizationHeight;
  const xOf = (/** @type {number} */ bar) => layout.xOf((bar * chart.columns) / heights.length);
  context.beginPath();
  context.moveTo(layout.xOf(0), base);
  heights.forEach((height, bar) => {
    const y = base - (height / 255) * layout.utilizationHeight;
    context.lineTo(xOf(bar), y);
    context.lineTo(xOf(bar + 1), y);
  });
  context.lineTo(layout.xOf(chart.columns), base);
  context.fillStyle = color;
  context.globalAlpha = alpha;
  context.fill();
  context.globalAlpha = 1;
}

/** @param {Scene} scene */
function paintMarks({ surface, chart, layout }) {
  const { accent, text } = surface.inks;
  const top = layout.lanesTop - MARKS_PX;
  chart.marks.forEach(({ from, to, name }, i) => {
    const x = Math.max(layout.xOf(from), layout.left);
    const next = layout.xOf(chart.marks[i + 1]?.from ?? chart.columns);
    surface.box(`${accent}30`, x, top, layout.xOf(to) - x, MARKS_PX - 5);
    surface.box(accent, layout.xOf(from), top, 1, MARKS_PX - 5);
    surface.text(name, x + 5, top + 8, { color: text, size: 10, room: next - x - 8 });
  });
}

/** @param {Scene} scene */
export function paintOverview(scene) {
  const { surface, chart, layout } = scene;
  const { accent, background, border, lane, muted, text } = surface.inks;
  const middle = AXIS_PX + layout.utilizationHeight / 2;
  surface.text(chart.overview.title, 16, middle - 8, { color: muted });
  surface.text(chart.overview.figure, 16, middle + 9, { color: text, size: 14, weight: 600 });
  if (chart.marks.length) surface.text("Marks", 16, layout.lanesTop - MARKS_PX + 8, { color: muted });
  surface.within(layout.left, 0, layout.width, layout.lanesTop, () => {
    surface.box(lane, layout.left, AXIS_PX, recordedWidth(scene), layout.utilizationHeight);
    surface.within(0, 0, layout.left + layout.width, AXIS_PX + layout.utilizationHeight, () => paintAxis(scene));
    surface.box(border, layout.left, middle, layout.width, 1);
    paintArea(scene, chart.overview.unknown, background, 1);
    paintArea(scene, chart.overview.all, muted, 0.3);
    paintArea(scene, chart.overview.selected, accent, 0.8);
    paintMarks(scene);
  });
  surface.text(chart.overview.top, layout.left - 6, AXIS_PX + 4, { color: muted, size: 9, align: "right" });
  surface.text("0", layout.left - 6, AXIS_PX + layout.utilizationHeight - 3, { color: muted, size: 9, align: "right" });
}

/** @type {(scene: Scene, lane: Lane, index: number) => void} */
function paintLaneName({ surface, chart, layout }, lane, index) {
  const { muted, text } = surface.inks;
  const { left, laneHeight, laneGap } = layout;
  const middle = layout.yOf(chart.first + index) + (laneHeight - laneGap) / 2 + 0.5;
  const size = laneHeight < 16 ? 9 : 12;
  surface.text(lane.note, left - 8, middle, { color: muted, size: Math.min(size, 10), align: "right" });
  if (lane.color) {
    surface.box(lane.color, 16, middle - 5, 10, 10);
    surface.text(lane.label, 32, middle, { color: text, size, room: left - 46 - lane.note.length * 6.5 });
    return;
  }
  surface.text(lane.label, left - 42, middle, { color: text, size, align: "right", room: left - 74 });
}

/** A bracket beside the lanes of each socket, with its name on end. @param {Scene} scene */
function paintGroups({ surface, chart, layout }) {
  const { context, inks } = surface;
  for (const group of new Set(chart.lanes.flatMap((lane) => lane.group ?? []))) {
    const inGroup = (/** @type {Lane} */ lane) => lane.group === group;
    const top = Math.max(layout.yOf(chart.first + chart.lanes.findIndex(inGroup)), layout.lanesTop);
    const bottom = Math.min(
      layout.yOf(chart.first + chart.lanes.findLastIndex(inGroup) + 1) - layout.laneGap,
      layout.height,
    );
    surface.box(inks.border, 30, top + 1, 2, Math.max(bottom - top - 2, 0));
    context.save();
    context.translate(21, (top + bottom) / 2);
    context.rotate(-Math.PI / 2);
    surface.text(group, 0, 0, { color: inks.muted, size: 10, align: "center", room: bottom - top });
    context.restore();
  }
}

/** @param {Scene} scene */
function paintHops({ surface: { context, inks }, chart, layout }) {
  const middleOf = (/** @type {number} */ lane) => layout.yOf(lane) + (layout.laneHeight - layout.laneGap) / 2;
  for (const { color, points } of chart.hops) {
    const [lines, arrivals] = [new Path2D(), new Path2D()];
    const crowded = points.length / 4 > chart.columns / 8;
    for (let i = 0; i < points.length; i += 4) {
      const [x, y] = [layout.xOf(points[i + 2]), middleOf(points[i + 3])];
      lines.moveTo(layout.xOf(points[i]), middleOf(points[i + 1]));
      lines.lineTo(x, y);
      arrivals.moveTo(x + 2.5, y);
      arrivals.arc(x, y, 2.5, 0, 2 * Math.PI);
    }
    context.strokeStyle = context.fillStyle = color;
    context.lineWidth = crowded ? 0.6 : 1.25;
    context.stroke(lines);
    if (crowded) continue;
    context.strokeStyle = inks.background;
    context.stroke(arrivals);
    context.fill(arrivals);
  }
}

/**
 * @param {Scene} scene
 * @param {(index: number) => OffscreenCanvas} imageOf
 * @param {(occupant: number) => boolean} isNamed
 */
export function paintLanes(scene, imageOf, isNamed) {
  const { surface, chart, layout } = scene;
  const { left, width, lanesTop, height } = layout;
  const inner = layout.laneHeight - layout.laneGap;
  const inSight = [...chart.lanes.entries()]
    .map(([index, lane]) => ({ index, lane, y: snap(layout.yOf(chart.first + index)) }))
    .filter(({ y }) => y + inner > lanesTop && y < height);
  surface.within(0, lanesTop - 2, left, height, () => {
    for (const { lane, index } of inSight) paintLaneName(scene, lane, index);
    paintGroups(scene);
  });
  surface.within(left, lanesTop, width, height, () => {
    surface.context.imageSmoothingEnabled = chart.columns > width;
    for (const { index, lane, y } of inSight) {
      surface.box(surface.inks.lane, left, y, recordedWidth(scene), inner);
      surface.context.drawImage(
        imageOf(index),
        layout.xOf(0),
        y,
        layout.xOf(chart.columns) - layout.xOf(0),
        snap(inner),
      );
      for (const { from, to, occupant, text, color } of inner >= 12 ? lane.labels : []) {
        const x = Math.max(layout.xOf(from), left) + 5;
        if (isNamed(occupant))
          surface.text(text, x, y + inner / 2 + 0.5, { color, weight: 500, room: layout.xOf(to) - x - 4 });
      }
    }
    paintHops(scene);
  });
}

/** A frame around a span of one lane. @type {(scene: Scene, id: number, span: Span) => void} */
export function paintOutline({ surface, chart, layout }, id, span) {
  const index = chart.lanes.findIndex((lane) => lane.id === id);
  if (index < 0) return;
  const { start, end } = chart.range;
  const [from, to] = [span.start, span.end].map((ns) =>
    snap(clamp(layout.xOf(((ns - start) / (end - start)) * chart.columns), 0, 2 * layout.left + layout.width)),
  );
  const top = snap(layout.yOf(chart.first + index));
  surface.within(layout.left, layout.lanesTop - 2, layout.width, layout.height, () => {
    surface.context.strokeStyle = surface.inks.text;
    surface.context.lineWidth = 2;
    surface.context.strokeRect(from, top, to - from, layout.laneHeight - layout.laneGap);
  });
}
