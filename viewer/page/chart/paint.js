// Paints a chart: the time axis, the tracks with their names, the arrows between lanes, and what was clicked.
import { clamp } from "../core/dom.js";
import { AXIS_PX } from "./layout.js";
import { paintTrack } from "./paint_track.js";
import { snap } from "./surface.js";

/** @import {Span} from "../core/types.js" */
/** @import {Layout, Row} from "./layout.js" */
/** @import {Scene} from "./paint_track.js" */

const NAMES_LEFT_PX = 16;
const GROUP_PX = 24;
const LETTER_PX = 6.2;

/** @param {Scene} scene */
function paintAxis({ surface, chart, layout }) {
  const { border, muted } = surface.inks;
  for (const { at, label } of chart.ticks) {
    surface.box(border, layout.xOf(at), 6, 1, AXIS_PX - 6);
    if (layout.xOf(at) + label.length * 6.5 + 5 < layout.left + layout.width)
      surface.text(label, layout.xOf(at) + 5, AXIS_PX / 2, { color: muted });
  }
}

/** @type {(scene: Scene, row: Row) => void} */
function paintLaneName({ surface, layout: { left } }, { track, top, height }) {
  const { muted, text } = surface.inks;
  const middle = top + height / 2 + 0.5;
  const size = height < 15 ? 9 : 12;
  const x = NAMES_LEFT_PX + (track.group ? GROUP_PX : track.color ? 16 : 0);
  const room = left - x - 14 - track.note.length * LETTER_PX;
  surface.text(track.note, left - 10, middle, { color: muted, size: Math.min(size, 10), align: "right" });
  if (track.color) surface.box(track.color, NAMES_LEFT_PX, middle - 5, 10, 10);
  if (track.subtitle && height >= 24) {
    surface.text(track.label, x, middle - 6, { color: text, size, room });
    surface.text(track.subtitle, x, middle + 7, { color: muted, size: 9, room: left - x - 10 });
  } else surface.text([track.label, track.subtitle].join(" ").trim(), x, middle, { color: text, size, room });
}

/** Of a track of the header, or one below a lane. @type {(scene: Scene, row: Row) => void} */
function paintStripName({ surface, layout: { left } }, { track, lane, top, height }) {
  const { muted, text } = surface.inks;
  const scale = /** @type {const} */ ({ color: muted, size: 9, align: "right" });
  const beside = track.left_out ? `+${track.left_out.toLocaleString("en")}` : (track.top ?? "");
  const isTall = track.shape === "counter" && !lane;
  const x = NAMES_LEFT_PX + (lane ? (lane.group ? GROUP_PX : 16) : 0);
  const middle = isTall ? top + height / 2 - (track.note ? 8 : -4) : top + 7;
  const room = left - x - 10 - (isTall ? 0 : beside.length * 5.2);
  surface.text(track.label, x, middle, { color: muted, size: lane ? 10 : 11, room });
  surface.text(beside, left - 6, isTall ? top + 3 : middle, scale);
  if (!isTall) return;
  surface.text(track.note, x, middle + 17, { color: text, size: 14, weight: 600 });
  if (height >= 32) surface.text("0", left - 6, top + height - 3, scale);
  const level = top + height * (1 - (track.level ?? 0));
  if (track.level_name && level > top + 12 && level < top + height - 12)
    surface.text(track.level_name, left - 6, level, scale);
}

/** A bracket beside the lanes of each socket with its name on end, and a bar beside each physical core's. @param {Scene} scene */
function paintGroups({ surface, chart, layout }) {
  const { context, inks } = surface;
  const topOf = (/** @type {number} */ index) => layout.yOf(chart.first + index);
  for (const group of new Set(chart.lanes.flatMap((lane) => lane.group ?? []))) {
    const top = Math.max(topOf(chart.lanes.findIndex((lane) => lane.group === group)), layout.pinnedTo);
    const bottom = Math.min(topOf(chart.lanes.findLastIndex((lane) => lane.group === group) + 1) - 3, layout.height);
    surface.box(inks.border, 30, top + 1, 2, Math.max(bottom - top - 2, 0));
    context.save();
    context.translate(21, (top + bottom) / 2);
    context.rotate(-Math.PI / 2);
    surface.text(group, 0, 0, { color: inks.muted, size: 10, align: "center", room: bottom - top });
    context.restore();
  }
  chart.lanes.forEach((lane, i) => {
    if (lane.joins_previous)
      surface.box(inks.border, layout.left - 6, topOf(i - 1), 2, topOf(i) - topOf(i - 1) + layout.inner);
  });
}

/** @type {(path: Path2D, line: number[]) => void} */
function addHead(path, [fromX, fromY, x, y]) {
  const angle = Math.atan2(y - fromY, x - fromX);
  path.moveTo(x, y);
  for (const side of [-0.45, 0.45]) path.lineTo(x - 9 * Math.cos(angle + side), y - 9 * Math.sin(angle + side));
  path.closePath();
}

/** @type {(layout: Layout, lane: number) => number} */
export const middleOf = (layout, lane) => layout.yOf(lane) + layout.inner / 2;

/** @param {Scene} scene */
function paintArrows({ surface: { context, inks }, chart, layout }) {
  for (const { color, hop, points } of chart.arrows) {
    const [lines, ends] = [new Path2D(), new Path2D()];
    const crowded = points.length / 4 > chart.columns / 8;
    for (let i = 0; i < points.length; i += 4) {
      const [fromX, fromY] = [layout.xOf(points[i]), middleOf(layout, points[i + 1])];
      const [x, y] = [layout.xOf(points[i + 2]), middleOf(layout, points[i + 3])];
      lines.moveTo(fromX, fromY);
      lines.lineTo(x, y);
      if (hop) {
        ends.moveTo(x + 2.5, y);
        ends.arc(x, y, 2.5, 0, 2 * Math.PI);
      } else addHead(ends, [fromX, fromY, x, y]);
    }
    context.strokeStyle = context.fillStyle = color;
    context.lineWidth = crowded ? 0.6 : 1.25;
    context.stroke(lines);
    if (crowded) continue;
    context.strokeStyle = inks.background;
    context.stroke(ends);
    context.fill(ends);
  }
}

/** @param {Scene} scene */
function paintPauses({ surface, chart, layout }) {
  for (const { from, to, color, name } of chart.pauses) {
    const [x, width] = [layout.xOf(from), layout.xOf(to) - layout.xOf(from)];
    const bottom = Math.min(Math.max(layout.yOf(chart.total), layout.lanesTop) - 4, layout.height);
    surface.box(color, x, AXIS_PX, width, bottom - AXIS_PX);
    const style = /** @type {const} */ ({ color: surface.inks.muted, align: "center", room: width - 8 });
    surface.text(name ?? "", x + width / 2, (AXIS_PX + bottom) / 2, style);
  }
}

/** @type {(scene: Scene, rows: Row[], top: number, bottom: number) => void} */
function paintRows(scene, rows, top, bottom) {
  const { surface, layout } = scene;
  const inSight = rows.filter((row) => row.top + row.height > top && row.top < bottom);
  surface.within(0, top, layout.left, bottom - top, () => {
    for (const row of inSight)
      if (!row.track.overlay) (row.track === row.lane ? paintLaneName : paintStripName)(scene, row);
  });
  surface.within(layout.left, top, layout.width, bottom - top, () => inSight.forEach((row) => paintTrack(scene, row)));
}

/** @param {Scene} scene */
export function paintChart(scene) {
  const { surface, layout } = scene;
  const { left, width, height, pinnedTo, rows } = layout;
  const scrolling = rows.filter((row) => !row.pinned);
  paintRows(scene, rows.slice(0, rows.length - scrolling.length), 0, pinnedTo);
  paintRows(scene, scrolling, pinnedTo - 2, height);
  surface.within(0, pinnedTo - 2, left, height, () => paintGroups(scene));
  surface.within(left, 0, width, height, () => (paintAxis(scene), paintPauses(scene)));
  surface.within(left, pinnedTo - 2, width, height, () => paintArrows(scene));
}

/** A frame around a span of one lane. @type {(scene: Scene, lane: number, span: Span) => void} */
export function paintOutline({ surface, layout }, lane, span) {
  const [from, to] = [span.start, span.end].map((ns) =>
    snap(clamp(layout.xOfTime(ns), 0, 2 * layout.left + layout.width)),
  );
  surface.within(layout.left, layout.pinnedTo - 2, layout.width, layout.height, () => {
    surface.context.strokeStyle = surface.inks.text;
    surface.context.lineWidth = 2;
    surface.context.strokeRect(from, snap(layout.yOf(lane)), to - from, layout.inner);
  });
}

/** From the waker, where it has a ring to click on. @type {(scene: Scene, line: number[]) => void} */
export function paintWakeArrow({ surface, layout }, line) {
  const { context, inks } = surface;
  const [shaft, ends] = [new Path2D(), new Path2D()];
  shaft.moveTo(line[0], line[1]);
  shaft.lineTo(line[2], line[3]);
  ends.arc(line[0], line[1], 4.5, 0, 2 * Math.PI);
  addHead(ends, line);
  surface.within(layout.left - 6, layout.pinnedTo - 2, layout.width + 12, layout.height, () => {
    for (const [color, width] of /** @type {const} */ ([
      [inks.background, 4],
      [inks.text, 2],
    ])) {
      context.strokeStyle = context.fillStyle = color;
      context.lineWidth = width;
      context.stroke(shaft);
      if (width > 2) context.stroke(ends);
    }
    context.fill(ends);
  });
}
