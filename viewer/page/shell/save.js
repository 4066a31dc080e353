// Saves the current view as a file, which the server or a report's engine draws as the command line would.
import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { askReport, isReport } from "../core/report.js";
import { state } from "../core/state.js";
import { range } from "../core/traces.js";
import { showWarnings, warningBanner } from "../core/warnings.js";
import { currentView } from "../views/all.js";
import { below, menu } from "../widgets/popup.js";

/** @import {Query} from "../core/types.js" */

const WARNING_MS = 8000;
const PNG_SCALE = 2;
const LARGEST_CANVAS_PX = 16384;

/** A report's engine has no fonts, so the browser paints its pictures. @param {string} svg */
async function pngOf(svg) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LARGEST_CANVAS_PX / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** @type {(query: Query, format: string) => Promise<Blob>} */
async function fileOf(query, format) {
  if (!isReport) return (await request("save", { ...query, format })).blob();
  const text = await askReport("save", { ...query, format: format === "png" ? "svg" : format }, range());
  return format === "png" ? pngOf(text) : new Blob([text]);
}

/** @param {string} format */
async function save(format) {
  const query = currentView().saves();
  // A flame graph's rows are its tree's.
  const rows = query.view === "flame" && format === "csv" && { view: "calltree", root: 0, unfold: true };
  try {
    const file = await fileOf({ ...query, ...rows, tracks: state.tracks }, format);
    const link = h("a", { href: URL.createObjectURL(file), download: `${currentView().key}.${format}` });
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    showWarnings(warningBanner, [`nothing was saved: ${/** @type {Error} */ (error).message}`]);
    setTimeout(() => showWarnings(warningBanner, []), WARNING_MS);
  }
}

/** @param {Event} event */
export function openSaveMenu(event) {
  menu(
    ["svg", "png", "csv"].map((format) => ({ label: `Save as ${format.toUpperCase()}`, run: () => save(format) })),
    below(event),
  );
}
