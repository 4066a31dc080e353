// Saves the current view as a file, which the server draws as the command line would.
import { request } from "../core/api.js";
import { h } from "../core/dom.js";
import { state } from "../core/state.js";
import { showWarnings, warningBanner } from "../core/warnings.js";
import { currentView } from "../views/all.js";
import { below, menu } from "../widgets/popup.js";

const WARNING_MS = 8000;

/** @param {string} format */
async function save(format) {
  const query = currentView().saves();
  // A flame graph's rows are its tree's.
  const rows = query.view === "flame" && format === "csv" && { view: "calltree", root: 0, unfold: true };
  try {
    const file = await (await request("save", { ...query, ...rows, tracks: state.tracks, format })).blob();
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
