// The banner of whatever makes the results on the page incomplete. Once read, it can be folded to one line.
import { inPageWords } from "./advice.js";
import { fill, h, withCode } from "./dom.js";
import { recall, remember } from "./memory.js";

/** @type {Map<Element, string[]>} */
const bySource = new Map();

const list = h("ul", { class: "warnings", "aria-label": "Warnings", "aria-live": "polite" });
const folder = h("button", { class: "plain", onclick: () => (remember("warnings folded", !isFolded()), layOut()) });
export const warningBanner = h("div", { class: "banner", hidden: "" }, list, folder);

const isFolded = () => recall("warnings folded", /** @type {boolean} */ (false));

function layOut() {
  const count = list.children.length;
  warningBanner.hidden = !count;
  folder.hidden = count < 2;
  folder.ariaExpanded = String(count < 2 || !isFolded());
  folder.textContent = isFolded() ? `Show all ${count}` : "Fold";
}

/**
 * @param {Element} source its warnings last as long as it is on the page
 * @param {string[]} warnings
 */
export function showWarnings(source, warnings) {
  bySource.set(source, warnings);
  for (const element of bySource.keys()) if (!element.isConnected) bySource.delete(element);
  const texts = [...new Set([...bySource.values()].flat())].map(inPageWords);
  if (texts.join("").replaceAll("`", "") === list.textContent) return;
  fill(list, ...texts.map((text) => h("li", {}, ...withCode(text))));
  layOut();
}
