// A button that lets the user choose a chart's tracks. The choice is kept as --tracks would take it.
import { h } from "../core/dom.js";
import { state, update } from "../core/state.js";
import { button } from "../widgets/controls.js";
import { below, popup } from "../widgets/popup.js";

/** @import {TrackKind} from "../core/types.js" */

/** @type {(kind: TrackKind, shown: boolean) => void} */
function choose({ name, usual }, shown) {
  const words = state.tracks.split(",").filter((word) => word && word.replace(/^-/, "") !== name);
  const needsWord = shown !== usual || words.some((word) => /^(-?all|none)$/.test(word));
  update({ tracks: [...words, ...(needsWord ? [shown ? name : `-${name}`] : [])].join() });
}

/** @param {TrackKind} kind */
function option(kind) {
  const box = h("input", { type: "checkbox", onchange: () => choose(kind, box.checked) });
  box.checked = kind.shown;
  return h("label", { title: `--tracks ${kind.name}` }, box, kind.title);
}

/** @param {() => TrackKind[]} kinds */
export function trackChooser(kinds) {
  const element = button("Tracks", (event) =>
    popup(h("div", { class: "menu", role: "group", "aria-label": "Tracks" }, ...kinds().map(option)), below(event)),
  );
  element.className = "track-chooser";
  return element;
}
