// What lies under the pointer.
import { SPAN_ROW_PX } from "./layout.js";
import { stacksOf } from "./stacks.js";
import { fromBase64 } from "../core/base64.js";

/** @import {Card, Chart, Span, Track, TrackSpan} from "../core/types.js" */
/** @import {Layout, Row} from "./layout.js" */
/** @import {Band} from "./stacks.js" */

/**
 * @typedef {object} Spot
 * @property {Track} track
 * @property {Track} [lane] that the track is, or is a part of
 * @property {Band} [band]
 * @property {TrackSpan} [span]
 * @property {Span} time of the column
 */

const SLOP_PX = 3;

/** @type {(layout: Layout, row: Row, x: number, y: number) => TrackSpan | undefined} */
function spanAt({ xOf }, { track, top }, x, y) {
  const distance = (/** @type {TrackSpan} */ { from, to }) => Math.max(xOf(from) - x, x - xOf(to), 0);
  const near = track.spans.filter(
    (span) => span.row === Math.floor((y - top) / SPAN_ROW_PX) && distance(span) <= SLOP_PX,
  );
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

/** @type {(row: Row, column: number, y: number) => boolean} */
function covers({ track, top, height }, column, y) {
  if (!track.overlay) return true;
  const level = Math.max(0, ...track.series.map(({ heights }) => fromBase64(heights)[column]));
  return level > 0 && y - top <= Math.max((level / 255) * height, SLOP_PX);
}

/** @type {(layout: Layout, row: Row, y: number) => boolean} */
function isAtHeight(layout, { pinned, top, height, track, lane }, y) {
  const below = track === lane ? layout.pitch - layout.inner : 0;
  return Boolean(pinned) === y < layout.pinnedTo && y >= top && y < top + height + below;
}

/** The whole of a track's name, which the margin may have cut. @type {(layout: Layout, x: number, y: number) => Card | undefined} */
export function nameAt(layout, x, y) {
  const row = layout.rows.find((each) => x < layout.left && isAtHeight(layout, each, y));
  return row && { title: [row.track.label, row.track.subtitle, row.track.note].filter(Boolean).join(" · "), lines: [] };
}

/** @type {(chart: Chart, layout: Layout, x: number, y: number) => Spot | undefined} */
export function spotAt(chart, layout, x, y) {
  const column = Math.floor((x - layout.xOf(0)) / (layout.xOf(1) - layout.xOf(0)));
  if (x < layout.left || column < 0 || column >= chart.columns) return undefined;
  const row = layout.rows.findLast((each) => isAtHeight(layout, each, y) && covers(each, column, y));
  if (!row) return undefined;
  const { track, lane } = row;
  const timeOf = (/** @type {number} */ at) =>
    chart.range.start + Math.floor(((chart.range.end - chart.range.start) * at) / chart.columns);
  return {
    track,
    lane,
    band: stacksOf((track.overlay && lane) || track).bandAt(column, Math.max(1 - (y - row.top) / row.height, 0)),
    span: spanAt(layout, row, x, y),
    time: { start: timeOf(column), end: Math.max(timeOf(column + 1), timeOf(column) + 1) },
  };
}

/** @type {(line: number[], x: number, y: number) => boolean} */
export function isOnLine([fromX, fromY, toX, toY], x, y) {
  const reach = 2 * SLOP_PX;
  const isBetween = (/** @type {number[]} */ [at, one, other]) =>
    at >= Math.min(one, other) - reach && at <= Math.max(one, other) + reach;
  return isBetween([x, fromX, toX]) && isBetween([y, fromY, toY]);
}
