// The banner of whatever makes the results on the page incomplete.
import { inPageWords } from "./advice.js";
import { fill, h, withCode } from "./dom.js";

/** @type {Map<Element, string[]>} */
const bySource = new Map();

export const warningBanner = h("ul", { class: "warnings", "aria-label": "Warnings", "aria-live": "polite" });

/**
 * @param {Element} source its warnings last as long as it is on the page
 * @param {string[]} warnings
 */
export function showWarnings(source, warnings) {
  bySource.set(source, warnings);
  for (const element of bySource.keys()) if (!element.isConnected) bySource.delete(element);
  const texts = [...new Set([...bySource.values()].flat())].map(inPageWords);
  if (texts.join("").replaceAll("`", "") !== warningBanner.textContent)
    fill(warningBanner, ...texts.map((text) => h("li", {}, ...withCode(text))));
}
