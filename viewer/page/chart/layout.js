// Where each track of a chart lies. The first of the header and the marks stay put; the rest scroll with the lanes.
// Only the lanes in sight are known, so scrolling counts every lane as being of the least height.
import { clamp } from "../core/dom.js";

/** @import {Chart, Span, Track} from "../core/types.js" */

export const AXIS_PX = 24;
export const SPAN_ROW_PX = 16;
const COUNTER_PX = 28;
const PART_PX = 14;
const LANE_WITH_PARTS_PX = 20; // at least, so that it stands out from them
const HEADER_GAP_PX = 8;
const PART_GAP_PX = 2;

/**
 * @typedef {object} Row
 * @property {Track} track
 * @property {Track} [lane] that it is, or is a part of
 * @property {number} top
 * @property {number} height
 * @property {boolean} [pinned]
 */

/**
 * @typedef {object} Frame
 * @property {number} left of the plot
 * @property {number} width of the plot
 * @property {number} height of the whole chart
 * @property {number} scrollTop
 * @property {number} overviewHeight
 * @property {[number, number]} laneHeights the least and the most
 * @property {Span} range on show; an answer for an earlier one is stretched to fit
 */

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @type {(track: Track, usual: number) => number} */
const heightOf = (track, usual) => (track.shape === "spans" ? Math.max(track.rows, 1) * SPAN_ROW_PX - 2 : usual);

/** @param {Track} lane */
const stripsOf = (lane) => lane.parts.filter((part) => !part.overlay);

/** @param {Track} lane */
const stripsHeight = (lane) => stripsOf(lane).reduce((sum, part) => sum + heightOf(part, PART_PX) + PART_GAP_PX, 0);

/** @type {(chart: Chart, frame: Frame) => {rows: Row[], pinnedTo: number, bottom: number}} */
function layOutHeader(chart, { overviewHeight, scrollTop }) {
  let [y, pinnedTo] = [AXIS_PX, AXIS_PX];
  const rows = chart.header.map((track, i) => {
    const pinned = y === pinnedTo && (i === 0 || track.kind === "marks");
    const height = heightOf(track, i ? COUNTER_PX : overviewHeight);
    const row = { track, top: pinned ? y : y - scrollTop, height, pinned };
    y += height + HEADER_GAP_PX;
    if (pinned) pinnedTo = y;
    return row;
  });
  return { rows, pinnedTo, bottom: y };
}

/** How far the lanes can scroll, counted in lanes. @type {(chart: Chart, heights: number[], room: number, least: number) => number} */
function lastPlace(chart, heights, room, least) {
  if (chart.first + heights.length < chart.total) return Math.max(chart.total - room / least, 0);
  let left = room;
  for (let i = heights.length; i--; left -= heights[i])
    if (heights[i] > left) return chart.first + i + 1 - left / heights[i];
  return Math.max(chart.first - left / least, 0);
}

/** @type {(lane: Track, top: number, height: number) => Row[]} */
function rowsOfLane(lane, top, height) {
  let y = top + height;
  const parts = lane.parts.map((track) => {
    if (track.overlay) return { track, lane, top, height };
    const row = { track, lane, top: y + PART_GAP_PX - 1, height: heightOf(track, PART_PX) };
    y += row.height + PART_GAP_PX;
    return row;
  });
  return [{ track: lane, lane, top, height }, ...parts];
}

/**
 * @param {Chart} chart
 * @param {Frame} frame
 */
export function layOut(chart, frame) {
  const { left, width, height, scrollTop, range } = frame;
  const [least, most] = frame.laneHeights;
  const header = layOutHeader(chart, frame);
  const scrollingHeader = header.bottom - header.pinnedTo;
  const strips = chart.lanes.reduce((sum, lane) => sum + stripsHeight(lane), 0);
  const lowest = strips ? Math.max(least, LANE_WITH_PARTS_PX) : least;
  const pitch = clamp(Math.floor((height - header.bottom - strips) / (chart.total || 1)), lowest, most);
  const inner = pitch - (pitch < 16 ? 1 : pitch < 30 ? 3 : 4);
  const heights = chart.lanes.map((lane) => pitch + stripsHeight(lane));

  const place = Math.max(scrollTop - scrollingHeader, 0) / least - chart.first;
  let y = header.bottom - Math.min(scrollTop, scrollingHeader) - Math.min(place, 0) * pitch;
  heights.forEach((each, i) => (y -= clamp(place - i, 0, 1) * each));
  y -= Math.max(place - heights.length, 0) * pitch;
  const tops = [y, ...heights.map((each) => (y += each))];

  const room = height - header.pinnedTo;
  const end = lastPlace(chart, heights, room, least);
  const columnWidth = ((chart.range.end - chart.range.start) / chart.columns / (range.end - range.start)) * width;
  const origin = left + ((chart.range.start - range.start) / (range.end - range.start)) * width;
  return {
    ...{ left, width, height, pitch, inner, scrollingHeader, pinnedTo: header.pinnedTo, lanesTop: header.bottom },
    rows: [...header.rows, ...chart.lanes.flatMap((lane, i) => rowsOfLane(lane, tops[i], inner))],
    overflow: end > 0 ? scrollingHeader + end * least : Math.max(header.bottom + (y - tops[0]) - height, 0),
    tallest: header.bottom + chart.total * most + strips,
    xOf: (/** @type {number} */ column) => origin + column * columnWidth,
    xOfTime: (/** @type {number} */ ns) => left + ((ns - range.start) / (range.end - range.start)) * width,
    /** The top of a lane, in sight or not. @param {number} lane */
    yOf(lane) {
      const nearest = clamp(lane - chart.first, 0, heights.length);
      return tops[nearest] + (lane - chart.first - nearest) * pitch;
    },
  };
}
