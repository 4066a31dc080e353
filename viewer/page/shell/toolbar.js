// The controls of the selection: zoom and its history, the threads, the search and Just My Code.
import { durationText } from "../chart/gestures.js";
import { ask } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { threadList } from "../core/query.js";
import * as selection from "../core/selection.js";
import { beginChoice, canGo, go, state, update, watch } from "../core/state.js";
import { currentView } from "../views/all.js";
import { threadTable } from "../views/thread_rows.js";
import { button, choices, enabledIf, icon, iconButton, shownIf } from "../widgets/controls.js";
import { below, popup } from "../widgets/popup.js";
import { givenWords, quoted } from "./command.js";
import { ZOOM_STEP } from "./keys.js";

const SLIDER_STEPS = 200;

function zoomControls() {
  const slider = h("input", { type: "range", max: SLIDER_STEPS, "aria-label": "Zoom" });
  slider.addEventListener("input", () => selection.setZoomLevel(slider.valueAsNumber / SLIDER_STEPS));
  watch(slider, () => (slider.valueAsNumber = Math.round(selection.zoomLevel() * SLIDER_STEPS)));
  const isZoomed = () => selection.rangeLength() < selection.wholeLength();
  return h(
    "div",
    { class: "group" },
    enabledIf(
      iconButton("back", "Back", "[", () => go(-1)),
      () => canGo(-1),
    ),
    enabledIf(
      iconButton("forward", "Forward", "]", () => go(1)),
      () => canGo(1),
    ),
    enabledIf(iconButton("fit", "Reset zoom", "0", selection.resetRange), isZoomed),
    iconButton("minus", "Zoom out", "S", () => selection.zoom(ZOOM_STEP)),
    slider,
    iconButton("plus", "Zoom in", "W", () => selection.zoom(1 / ZOOM_STEP)),
  );
}

/** The range as --zoom takes it. */
function rangeLabel() {
  const element = h("p", { class: "range" });
  watch(element, () => {
    const { start, end } = selection.range();
    fill(element, h("strong", {}, selection.rangeText({ start, end })), durationText(end - start));
    element.hidden = !selection.trace().has_times;
  });
  return element;
}

/** @param {Event} event */
function openThreadList(event) {
  const search = h("input", { type: "search", placeholder: "Find a thread", "aria-label": "Find a thread" });
  const table = threadTable(() => ({ ...selection.selection(), view: "names", search: search.value }), {
    label: "Thread filter",
    empty: "No thread matches.",
    sortBy: undefined,
    menu: undefined,
    select: ({ id }) => selection.pickOne(id ?? -1, true),
  });
  search.addEventListener("input", table.refresh);
  popup(h("div", { class: "thread-list" }, search, table.element), below(event));
}

/** @param {() => boolean} canPick */
function threadFilter(canPick) {
  const open = button("", openThreadList);
  const clear = iconButton("close", "Show all threads", "Esc", () => selection.pick([]));
  watch(open, () => {
    const count = canPick() ? selection.picked().size : 0;
    // The command line's filter holds wherever nothing is picked, and its cores always.
    const given = givenWords((name) => name === "core" || (!count && (name === "thread" || name === "process")));
    const picks = count ? [`${count.toLocaleString("en")} thread${count === 1 ? "" : "s"}`] : [];
    const label = [...picks, ...given.map(quoted)].join(" ");
    fill(open, icon("filter"), h("span", {}, label || "All threads")).title = given.length
      ? `From the command line: ${label}`
      : "";
    open.classList.toggle("active", Boolean(label));
    open.disabled = !canPick();
    open.hidden = !canPick() && !label;
    clear.hidden = !count;
  });
  return h("div", { class: "group filter" }, open, clear);
}

function searchBox() {
  const input = h("input", {
    type: "search",
    id: "search",
    "aria-label": "Search",
    maxlength: 200,
    autocomplete: "off",
  });
  input.addEventListener("input", () => update({ search: input.value }, { gesture: true }));
  input.addEventListener(
    "keydown",
    ({ key }) => (key === "Enter" || (key === "Escape" && !input.value)) && input.blur(),
  );
  watch(input, () => {
    if (input.value !== state.search) input.value = state.search;
    input.placeholder = `Search ${currentView().lists}`;
  });
  return input;
}

function justMyCode() {
  const box = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => update({ external: Number(!box.checked), root: 0, node: 0 }),
  });
  watch(box, () => (box.checked = !state.external));
  return h(
    "label",
    { class: "switch", title: "Fold system and library frames into [External Code] (J)" },
    box,
    "Just My Code",
  );
}

/** Threads and functions are numbered within their trace, so the other's are looked up. @param {number} trace */
async function switchTo(trace) {
  const isLatest = beginChoice();
  if (trace === selection.traceIndex()) return;
  const asked = {
    trace: state.trace,
    threads: state.threads,
    function: state.function < 0 ? undefined : state.function,
  };
  const found = await ask("counterparts", asked).catch(() => ({ threads: [], function: null })); // the view reports a failure
  if (!isLatest()) return;
  update({ trace, threads: threadList(found.threads), function: found.function ?? -1, root: 0, node: 0, wait: "" });
}

export function toolbar() {
  const sides = [
    { key: 0, title: "Before" },
    { key: 1, title: "After" },
  ];
  const ofOneTrace = () => currentView().key !== "compare";
  return h(
    "div",
    { class: "toolbar" },
    shownIf(zoomControls(), selection.canZoom),
    rangeLabel(),
    shownIf(choices("Trace", sides, selection.traceIndex, switchTo), () => selection.traces.length > 1 && ofOneTrace()),
    shownIf(justMyCode(), () => currentView().folds && selection.trace().has_samples),
    threadFilter(ofOneTrace),
    shownIf(searchBox(), () => currentView().lists),
  );
}
