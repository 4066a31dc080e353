// Drawing on a canvas in CSS pixels, sharp at any density.
import { inks } from "../core/theme.js";

const STRIPE_PX = 6;
const FEWEST_LETTERS = 7; // of a shortened text: fewer tell nothing

/** The nearest edge between two of the screen's own pixels. @param {number} position */
export const snap = (position) => Math.round(position * devicePixelRatio) / devicePixelRatio;

/** @typedef {{color: string, size?: number, weight?: number, align?: CanvasTextAlign, room?: number}} TextStyle */

export class Surface {
  inks = inks();

  /**
   * Sizes the canvas and clears it.
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   */
  constructor(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.width = `${snap(width)}px`;
    canvas.style.height = `${snap(height)}px`;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.textBaseline = "middle";
  }

  /** @type {(color: string, x: number, y: number, width: number, height: number) => void} */
  box(color, x, y, width, height) {
    this.context.fillStyle = color;
    this.context.fillRect(snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y));
  }

  /** @type {(color: string, corners: number[]) => void} */
  polygon(color, corners) {
    this.context.beginPath();
    for (let i = 0; i < corners.length; i += 2) this.context.lineTo(corners[i], corners[i + 1]);
    this.context.fillStyle = color;
    this.context.fill();
  }

  /** Slanted stripes. @type {(color: string, x: number, y: number, width: number, height: number) => void} */
  hatch(color, x, y, width, height) {
    const { context } = this;
    const [left, right] = [Math.max(x, 0), Math.min(x + width, context.canvas.width)];
    this.within(x, y, width, height, () => {
      context.beginPath();
      for (let at = left - height - ((left - height) % STRIPE_PX); at < right; at += STRIPE_PX) {
        context.moveTo(at, y + height);
        context.lineTo(at + height, y);
      }
      context.strokeStyle = color;
      context.lineWidth = 1;
      context.stroke();
    });
  }

  /** Text beyond its room ends in an ellipsis. @type {(text: string, x: number, y: number, style: TextStyle) => void} */
  text(text, x, y, { color, size = 11, weight = 400, align = "left", room = Infinity }) {
    const { context } = this;
    context.font = `${weight} ${size}px ${this.inks.font}`;
    context.fillStyle = color;
    context.textAlign = align;
    let shown = text;
    for (let kept = text.length, width; (width = context.measureText(shown).width) > room;) {
      kept = Math.min(kept - 1, Math.floor((kept * room) / width));
      if (kept < FEWEST_LETTERS) return;
      shown = `${text.slice(0, kept)}…`;
    }
    context.fillText(shown, x, y);
  }

  /** @type {(x: number, y: number, width: number, height: number, draw: () => void) => void} */
  within(x, y, width, height, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }
}
