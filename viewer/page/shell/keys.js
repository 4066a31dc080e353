// The keys, and the list of them that ? shows.
import { h } from "../core/dom.js";
import { pan, pick, resetRange, zoom } from "../core/selection.js";
import { go, state, update } from "../core/state.js";
import { toggleTheme } from "../core/theme.js";
import { currentGroup, goToGroup, groups } from "../views/all.js";
import { goTo, shownView } from "../views/view.js";
import { iconButton } from "../widgets/controls.js";
import { closeDetails } from "./details.js";

export const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;

/** @param {string} digit */
function goToTab(digit) {
  const group = groups()[Number(digit) - 1];
  if (group) goToGroup(group);
}

/** @param {number} by */
function stepThroughGroup(by) {
  const { views } = currentGroup();
  goTo(views.at((views.findIndex(({ name }) => name === shownView()) + by) % views.length)?.name ?? "");
}

/** @type {{keys: string[], shown?: string[], does: string, run: (key: string) => unknown}[]} */
const bindings = [
  { keys: ["w", "+", "="], shown: ["W", "+"], does: "Zoom in", run: () => zoom(1 / ZOOM_STEP) },
  { keys: ["s", "-"], does: "Zoom out", run: () => zoom(ZOOM_STEP) },
  { keys: ["a", "arrowleft"], shown: ["A", "←"], does: "Pan left", run: () => pan(-PAN_STEP) },
  { keys: ["d", "arrowright"], shown: ["D", "→"], does: "Pan right", run: () => pan(PAN_STEP) },
  { keys: ["0"], does: "The whole trace", run: resetRange },
  { keys: ["[", "]"], does: "Back, forward", run: (key) => go(key === "[" ? -1 : 1) },
  { keys: [..."123456789"], shown: ["1–9"], does: "Go to that tab", run: goToTab },
  { keys: [",", "."], does: "Its previous, next view", run: (key) => stepThroughGroup(key === "," ? -1 : 1) },
  { keys: ["/"], does: "Search", run: () => document.getElementById("search")?.focus() },
  { keys: ["j"], does: "Just My Code", run: () => update({ external: 1 - state.external, root: 0, node: 0 }) },
  { keys: ["t"], does: "Light or dark", run: toggleTheme },
  {
    keys: ["escape"],
    shown: ["Esc"],
    does: "Close details, or show all threads",
    run: () => closeDetails() || pick([]),
  },
  { keys: ["?"], does: "This list", run: showKeys },
];

/** @type {Record<string, [string[], string][]>} */
const others = {
  "In a chart": [
    [["Drag"], "Zoom to that range"],
    [["Ctrl+Wheel"], "Zoom about the pointer"],
    [["Shift+Drag"], "Pan"],
    [["Click"], "Pick a thread, or inspect a wait"],
  ],
  "In a table": [
    [["↑", "↓"], "Move; with Shift, pick a run"],
    [["Space"], "Pick; with Ctrl, add"],
    [["←", "→"], "Fold, unfold"],
    [["Enter"], "Open the source"],
    [["Shift+F10"], "The row's menu, with its links"],
    [["Shift+←", "→"], "On a heading: narrower, wider"],
  ],
};

/** @type {(title: string, lines: [string[], string][]) => HTMLElement} */
const section = (title, lines) =>
  h(
    "section",
    {},
    h("h3", {}, title),
    h(
      "dl",
      {},
      ...lines.flatMap(([keys, does]) => [h("dt", {}, ...keys.map((key) => h("kbd", {}, key))), h("dd", {}, does)]),
    ),
  );

export function showKeys() {
  const anywhere = section(
    "Anywhere",
    bindings.map(({ keys, shown, does }) => [shown ?? keys.map((key) => key.toUpperCase()), does]),
  );
  const dialog = h("dialog", { class: "keys", "aria-label": "Keys", onclose: () => dialog.remove() });
  dialog.append(
    h(
      "header",
      {},
      h("h2", {}, "Keys"),
      iconButton("close", "Close", "Esc", () => dialog.close()),
    ),
    h("div", {}, anywhere, h("div", {}, ...Object.entries(others).map(([title, lines]) => section(title, lines)))),
  );
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

export function listenForKeys() {
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const key = event.key.toLowerCase();
    const fields = key.startsWith("arrow") ? "input, textarea, select" : "[type=search], [type=text], textarea, select";
    const isInput = target instanceof Element && target.matches(fields);
    if (ctrlKey || metaKey || altKey || defaultPrevented || isInput || document.querySelector("dialog[open]")) return;
    const binding = bindings.find(({ keys }) => keys.includes(key));
    if (binding) event.preventDefault();
    binding?.run(key);
  });
}
