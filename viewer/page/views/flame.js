// The flame graph, from the roots down. A click zooms to a frame.
import { clamp, fill, h } from "../core/dom.js";
import { feed } from "../core/feed.js";
import { flagQuery } from "../core/flags.js";
import { selection } from "../core/selection.js";
import { amend, state, update, watch } from "../core/state.js";
import { button, enabledIf } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { hideTooltip, menu, showTooltip } from "../widgets/popup.js";
import { functionMenu, hiddenMatches, openSource, treeShape } from "./function_rows.js";
import { belowTimeline } from "./view.js";

/** @import {Frame} from "../core/types.js" */

const ROW_PX = 22;
const NARROWEST_NAMED_PX = 36; // narrower frames have no text, and Tab passes over them

const query = () => ({
  ...selection(),
  view: "flame",
  ...flagQuery("flame"),
  external: state.external,
  root: state.root,
  search: state.search,
});

/** @type {(frame: Frame, from: number, to: number, width: number) => HTMLElement} */
function frameElement(frame, from, to, width) {
  const isNamed = (to - from) * width > NARROWEST_NAMED_PX;
  const element = h(
    "button",
    {
      class: "frame",
      tabindex: isNamed ? 0 : -1,
      style: {
        left: `${from * 100}%`,
        width: `${(to - from) * 100}%`,
        top: `${frame.depth * ROW_PX}px`,
        "background-color": frame.color,
        color: frame.text_color,
      },
      onclick: () => frame.merged || update({ root: frame.key, node: frame.key, function: frame.id ?? -1 }),
      ondblclick: () => openSource(frame.id, frame.key),
      oncontextmenu: (/** @type {MouseEvent} */ event) => (
        event.preventDefault(),
        menu(functionMenu(frame.id, frame.key), event)
      ),
      onpointermove: (/** @type {PointerEvent} */ event) => showTooltip(frame.card, event),
      onpointerleave: hideTooltip,
    },
    isNamed && frame.card.title,
  );
  element.classList.toggle("merged", Boolean(frame.merged));
  element.classList.toggle("hot", Boolean(frame.hot));
  element.classList.toggle("faded", Boolean(state.search) && !frame.found);
  element.classList.toggle("selected", frame.id === state.function);
  return element;
}

function build() {
  const graph = h("div", { class: "flame-graph", role: "group", "aria-label": "Flame graph" });
  const holder = h("div", { class: "holder flame-holder" }, graph);
  /** @type {Frame[] | undefined} */
  let frames;
  let scrolledTo = 0;
  // A function that was chosen elsewhere is zoomed to, at its widest frame.
  let find = state.function >= 0 && !state.node ? state.function : undefined;

  // The frames at hand are zoomed at once. The server's answer then adds those that were too narrow.
  function draw() {
    if (!frames) return;
    const root = frames.find(({ key }) => key === state.root) ?? { from: 0, to: 1, depth: 0 };
    const place = (/** @type {number} */ share) => clamp((share - root.from) / (root.to - root.from), 0, 1);
    const inSight = frames.filter(({ from, to }) => place(to) - place(from) > 1e-4);
    const hadFocus = graph.contains(document.activeElement);
    const width = graph.clientWidth;
    hideTooltip();
    fill(graph, ...inSight.map((frame) => frameElement(frame, place(frame.from), place(frame.to), width)));
    if (!frames.length) graph.append(h("p", { class: "notice" }, "No sample falls in this selection."));
    if (scrolledTo !== state.root && root.depth * ROW_PX > holder.scrollTop + holder.clientHeight / 2)
      requestAnimationFrame(() => (holder.scrollTop = (root.depth - 3) * ROW_PX));
    graph.style.height = `${Math.max(0, ...inSight.map(({ depth }) => depth + 1)) * ROW_PX}px`;
    scrolledTo = state.root;
    if (hadFocus)
      /** @type {HTMLElement | undefined} */ (
        graph.children[inSight.findIndex(({ key }) => key === state.root)]
      )?.focus();
  }

  const question = () => ({ ...query(), find, columns: clamp(innerWidth, 1, 4096) });
  const refresh = feed(holder, "flame", question, (flame, _, isCurrent) => {
    frames = flame.frames;
    const goal = isCurrent && find === state.function && flame.found;
    if (isCurrent) find = undefined;
    if (goal) amend({ root: goal, node: goal });
    else draw();
  });
  watch(graph, draw);
  new ResizeObserver(refresh).observe(holder);
  const hint = h(
    "p",
    { class: "hint" },
    "Callers stand above what they call. The hot path is red. Click a frame to zoom to it.",
  );
  const reset = enabledIf(
    button("Reset Zoom", () => update({ root: 0 })),
    () => state.root > 0,
  );
  const element = panel("Flame Graph", holder, hint, ...flagControls("flame"), reset);
  holder.before(hiddenMatches());
  return belowTimeline(element);
}

/** @type {import("./view.js").View} */
export const flame = { key: "flame", build, saves: query, variant: treeShape, lists: "functions", folds: true };
