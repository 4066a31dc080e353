// What the user is looking at. The address holds it, so reload, links, back and forward all work.
import { recall, remember } from "./memory.js";

const usual = {
  view: "",
  trace: 0,
  start: -1, // with `end`, the range in nanoseconds; -1 leaves it as the command line chose
  end: -1,
  threads: "", // the picked ones: "5,7-9"
  table: "", // which of a view's tables
  sort: "",
  search: "",
  external: 0, // 1 turns Just My Code off
  function: -1,
  root: 0, // the key of the call tree's root, or of the frame that the flame graph is zoomed to
  node: 0, // the key of the selected row of a tree
  flags: "", // the view's own, as a query: "invert=1&by=name"
  tracks: "", // as --tracks takes them
  wait: "", // the stretch of a thread that the details describe: "thread,state,start,end"
};

/** @typedef {typeof usual} State */

const GESTURE_PAUSE_MS = 250;

/** @type {Set<{element: Element, react: () => void}>} */
const watchers = new Set();
let unsaved = 0; // a timer, while a gesture's state is not yet in the address
let choices = 0; // how many the user has made
let lastStep = history.state ? recall("last step", 0) : 0;

/** @type {Readonly<State>} */
export let state = fromAddress();

function fromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(usual).map(([key, value]) => {
    const text = given.get(key);
    if (text === null || typeof value === "string") return [key, text ?? value];
    return [key, /^\d{1,15}$/.test(text) ? Number(text) : value];
  });
  return /** @type {State} */ (Object.fromEntries(entries));
}

/** @returns {number} */
function step() {
  return history.state?.step ?? 0;
}

function address() {
  const changed = Object.entries(state).filter(([key, value]) => value !== usual[/** @type {keyof State} */ (key)]);
  return `#${new URLSearchParams(changed.map(([key, value]) => [key, String(value)]))}`.replaceAll("%2C", ",");
}

function save() {
  clearTimeout(unsaved);
  unsaved = 0;
  if (!history.state) history.replaceState({ step: 0 }, ""); // a reload there must know of the steps ahead
  remember("last step", (lastStep = step() + 1));
  history.pushState({ step: lastStep }, "", address());
}

/** Completes the present step of history, with what an answer has added to it. @param {Partial<State>} changes */
export function amend(changes) {
  state = { ...state, ...changes };
  if (!unsaved) history.replaceState(history.state, "", address());
  notify();
}

export function notify() {
  for (const watcher of [...watchers]) {
    if (watcher.element.isConnected) watcher.react();
    else watchers.delete(watcher);
  }
}

/**
 * @param {Partial<State>} changes
 * @param {{gesture?: boolean}} [how] a gesture's many small changes make one step of history
 */
export function update(changes, { gesture = false } = {}) {
  const next = { ...state, ...changes };
  choices++;
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  if (unsaved && !gesture) save();
  state = next;
  clearTimeout(unsaved);
  if (gesture) unsaved = setTimeout(save, GESTURE_PAUSE_MS);
  else save();
  notify();
}

/** For a choice that must await an answer. What it gives tells whether that choice is still the user's last. */
export function beginChoice() {
  const choice = ++choices;
  return () => choice === choices;
}

/**
 * Calls `react` once the element is on the page, and after every change until it leaves.
 * @param {Element} element
 * @param {() => void} react
 */
export function watch(element, react) {
  queueMicrotask(() => {
    if (!element.isConnected) return;
    watchers.add({ element, react });
    react();
  });
}

/** @param {-1 | 1} direction */
export const canGo = (direction) => (direction < 0 ? unsaved > 0 || step() > 0 : !unsaved && step() < lastStep);

/** @param {-1 | 1} direction */
export function go(direction) {
  if (unsaved) save();
  if (canGo(direction)) history.go(direction);
}

addEventListener("popstate", () => {
  choices++;
  clearTimeout(unsaved);
  unsaved = 0;
  lastStep = Math.max(lastStep, step());
  state = fromAddress();
  notify();
});
