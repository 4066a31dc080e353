// The stretch of a thread that was clicked: what to ask about it, and what its card has beyond its lines.
import { h, withCode } from "../core/dom.js";
import { range, rangeLength, selection, setRange } from "../core/selection.js";
import { state, update } from "../core/state.js";
import { button } from "../widgets/controls.js";

/** @import {Card, Query, Waker} from "../core/types.js" */

/** @type {{thread: number, trace: unknown, card: Card} | undefined} */
let answered;

/** @type {(thread: number, threadState: number | undefined, start: number, end: number) => void} */
export const showWait = (thread, threadState, start, end) => update({ wait: [thread, threadState, start, end].join() });

export const closeWait = () => update({ wait: "" });

/** @returns {Query | null} */
export function waitQuestion() {
  const [, thread, threadState, start, end] = /^(\d+),(\d*),(\d+),(\d+)$/.exec(state.wait) ?? [];
  const { trace, dark } = selection();
  return thread ? { view: "threads", trace, dark, thread: Number(thread), state: threadState, start, end } : null;
}

/** @type {(card: Card, asked: Query) => void} */
export function takeWait(card, { thread, trace }) {
  answered = { thread: Number(thread), trace, card };
}

/** The thread and the time that the panel describes, until the next answer comes. */
export function clickedStretch() {
  if (!answered?.card.span || waitQuestion()?.trace !== answered.trace) return undefined;
  return { lane: answered.thread, span: answered.card.span, waker: answered.card.waker };
}

/** @param {Waker} waker */
export function followWaker({ thread, follow }) {
  if (follow < range().start || follow >= range().end) setRange(follow - rangeLength() / 2, rangeLength());
  showWait(thread, undefined, follow, follow + 1);
}

/** @param {Card} card */
export const waitParts = ({ lists = [], hint, waker }) => [
  waker &&
    h(
      "div",
      { class: "links" },
      button(`Go to the waker, ${waker.name}`, () => followWaker(waker)),
    ),
  ...lists.flatMap(({ title, rows }) => [
    h("h4", {}, title),
    h(
      "ol",
      { class: "stack" },
      ...rows.map(([name, note]) => h("li", {}, name, " ", !name.includes(note) && h("small", {}, note))),
    ),
  ]),
  hint && h("p", { class: "hint" }, ...withCode(hint)),
];
