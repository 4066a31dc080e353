// A lane's columns, each a stack of bands as tall as their shares of its time. viewer/server/answers/stacks.h has the format.
import { fromBase64 } from "../core/base64.js";

export const Kind = { PLAIN: 0, HATCHED: 1, THREAD: 2, OTHER: 3, BLEND: 4 };

const FULL_HEIGHT = 255;
const STACK_BYTES = 3;
const BAND_BYTES = 9;
const FAINT_ALPHA = 56;

/** @import {Track} from "../core/types.js" */
/** @typedef {{occupant: number, kind: number, bottom: number, top: number, rgb: number}} Band  Heights are 0 to 1. */

class Stacks {
  /** @param {Track} track */
  constructor({ stacks, gaps }) {
    this.bytes = new DataView(fromBase64(stacks).buffer);
    this.hasGaps = gaps.length > 0; // which are hatched over the bands
  }

  /** @param {(band: Band, column: number, width: number) => void} visit the band is reused */
  #each(visit) {
    const { bytes } = this;
    const band = { occupant: 0, kind: 0, bottom: 0, top: 0, rgb: 0 };
    for (let at = 0, column = 0; at < bytes.byteLength;) {
      const width = bytes.getUint16(at, true);
      const end = at + STACK_BYTES + bytes.getUint8(at + 2) * BAND_BYTES;
      band.top = 0;
      for (at += STACK_BYTES; at < end; at += BAND_BYTES) {
        band.occupant = bytes.getUint32(at, true);
        band.rgb = bytes.getUint32(at + 4, true) & 0xffffff;
        band.kind = bytes.getUint8(at + 7);
        band.bottom = band.top;
        band.top += bytes.getUint8(at + 8) / FULL_HEIGHT;
        visit(band, column, width);
      }
      column += width;
    }
  }

  /** The band at that height, else the top one. @type {(column: number, height: number) => Band | undefined} */
  bandAt(column, height) {
    let found;
    this.#each((band, first, width) => {
      if (column >= first && column < first + width && band.bottom <= height) found = { ...band };
    });
    return found;
  }

  /**
   * One pixel across for each column.
   * @param {number} columns
   * @param {number} rows
   * @param {(band: Band) => boolean} isFaint
   */
  toImage(columns, rows, isFaint) {
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    this.#each((band, first, width) => {
      const faint = band.rgb | (FAINT_ALPHA << 24);
      const pixel = isFaint(band) || (band.kind === Kind.HATCHED && this.hasGaps) ? faint : band.rgb | (255 << 24);
      const isStriped = band.kind === Kind.HATCHED && !this.hasGaps;
      // However briefly something ran, its column shows a pixel of it.
      const from = band.bottom ? Math.max(Math.round(band.bottom * rows), 1) : 0;
      for (let row = from; row < Math.max(Math.round(band.top * rows), 1); row++)
        for (let x = first, line = (rows - 1 - row) * columns; x < first + width; x++)
          pixels[line + x] = isStriped && (x + Math.round((rows - row) / devicePixelRatio)) % 6 > 1 ? faint : pixel;
    });
    const canvas = new OffscreenCanvas(columns, rows);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
  }
}

/** @type {WeakMap<Track, Stacks>} */
const decoded = new WeakMap();

/** @param {Track} track */
export function stacksOf(track) {
  const stacks = decoded.get(track) ?? new Stacks(track);
  decoded.set(track, stacks);
  return stacks;
}
