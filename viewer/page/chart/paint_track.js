// Paints one track: its bands, spans or counter, and its labels.
import { fromBase64 } from "../core/base64.js";
import { SPAN_ROW_PX } from "./layout.js";
import { snap } from "./surface.js";

/** @import {Chart, Track, TrackSpan} from "../core/types.js" */
/** @import {Layout, Row} from "./layout.js" */
/** @import {Surface} from "./surface.js" */

/**
 * @typedef {object} Scene
 * @property {Surface} surface
 * @property {Chart} chart
 * @property {Layout} layout
 * @property {(track: Track, height: number) => OffscreenCanvas} imageOf of a track's bands
 * @property {(occupant: number) => boolean} isNamed
 */

const LOWEST_LABELLED_PX = 12;
const NARROWEST_PALE_PX = 3; // a mark's own colour is too pale to be seen in less

/** @type {(scene: Scene, row: Row) => void} */
function paintBands({ surface, chart, layout, imageOf }, { track, top, height }) {
  const [from, to] = [layout.xOf(0), layout.xOf(chart.columns)];
  surface.box(surface.inks.lane, layout.left, top, layout.xOf(chart.trace_end) - layout.left, height);
  surface.context.imageSmoothingEnabled = chart.columns > layout.width;
  surface.context.drawImage(imageOf(track, height), from, snap(top), to - from, snap(height));
}

/** Over a lane it hangs from the top. Whatever there is of it shows. @type {(scene: Scene, row: Row) => void} */
function paintCounter({ surface, layout }, { track, top, height }) {
  const { context } = surface;
  const [base, upward] = track.overlay ? [snap(top), 1] : [snap(top + height), -1];
  for (const { color, heights } of track.series) {
    const levels = fromBase64(heights);
    context.beginPath();
    context.moveTo(layout.xOf(0), base);
    levels.forEach((level, column) => {
      const y = base + upward * (level && Math.max((level / 255) * height, 1 / devicePixelRatio));
      context.lineTo(layout.xOf(column), y);
      context.lineTo(layout.xOf(column + 1), y);
    });
    context.lineTo(layout.xOf(levels.length), base);
    context.fillStyle = color;
    context.fill();
  }
  if (track.level) surface.box(surface.inks.text, layout.left, top + height * (1 - track.level), layout.width, 1);
}

/** @type {(scene: Scene, row: Row, span: TrackSpan, next?: TrackSpan) => void} */
function paintSpan({ surface, layout }, row, span, next) {
  const top = row.top + span.row * SPAN_ROW_PX;
  const middle = top + SPAN_ROW_PX / 2 - 1;
  const x = Math.max(layout.xOf(span.from), layout.left);
  let [right, color] = [layout.xOf(span.to) - 1, span.text_color];
  const isSliver = row.track.kind === "marks" && right - x < NARROWEST_PALE_PX;
  if (span.moment) {
    surface.polygon(span.color, [x, middle - 5, x + 3, middle, x, middle + 5, x - 3, middle]);
    [right, color] = [next?.row === span.row ? layout.xOf(next.from) : layout.left + layout.width, surface.inks.text];
  } else surface.box(isSliver ? surface.inks.accent : span.color, x, top, Math.max(right - x, 1), SPAN_ROW_PX - 2);
  if (span.name && right - x > 24) surface.text(span.name, x + 5, middle, { color, size: 10, room: right - x - 8 });
}

/** @type {(scene: Scene, row: Row, span: TrackSpan) => void} */
function paintFrame({ surface, layout }, { top, height }, { from, to, color }) {
  const [x, width] = [layout.xOf(from), Math.max(layout.xOf(to) - layout.xOf(from), 1)];
  for (const y of [top, top + height]) surface.box(color, x, y - 1, width, 2);
  if (width >= 6) for (const side of [x, x + width]) surface.box(color, side - 1, top - 1, 2, height + 2);
}

/** @type {(scene: Scene, row: Row) => void} */
export function paintTrack(scene, row) {
  const { surface, layout } = scene;
  const { track, top, height } = row;
  if (track.shape === "bands") paintBands(scene, row);
  if (track.shape === "counter") paintCounter(scene, row);
  track.spans.forEach((span, i) =>
    track.overlay ? paintFrame(scene, row, span) : paintSpan(scene, row, span, track.spans[i + 1]),
  );
  for (const { from, to, occupant, text, color } of height >= LOWEST_LABELLED_PX ? track.labels : []) {
    const x = Math.max(layout.xOf(from), layout.left) + 5;
    if (track.kind !== "cores" || scene.isNamed(occupant))
      surface.text(text, x, top + height / 2 + 0.5, { color, weight: 500, room: layout.xOf(to) - x - 4 });
  }
  for (let i = 0; i < track.gaps.length; i += 2) {
    const [from, to] = [layout.xOf(track.gaps[i]), layout.xOf(track.gaps[i + 1])];
    surface.hatch(surface.inks.hot, from, top, to - from, height);
  }
}
