// Keeps an element supplied with the answer to its current question. Only one request is ever under way, so a
// fast gesture skips the states between and never queues behind them.
import { ask, queryString } from "./api.js";
import { fill, h, withCode } from "./dom.js";
import { watch } from "./state.js";
import { showWarnings } from "./warnings.js";

/** @import {Answers, Query} from "./types.js" */

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/**
 * @template {keyof Answers} Route
 * @param {HTMLElement} element marked busy while it waits, and covered by the message where the request fails
 * @param {Route} route
 * @param {() => Query | null} question null while there is nothing to ask
 * @param {(answer: Answers[Route], asked: Query) => void} show
 * @returns {() => void} asks again if the question has changed, as every change of state does
 */
export function feed(element, route, question, show) {
  const failure = h("p", { class: "notice cover", role: "alert" });
  let last = "";
  let waiting = false;

  const explain = (/** @type {unknown} */ error) => void fill(failure, h("span", {}, ...withCode(sentence(error))));

  async function refresh() {
    if (waiting) return;
    const query = element.isConnected ? question() : null;
    const isNew = query !== null && queryString(query) !== last;
    element.ariaBusy = String(isNew);
    if (!isNew) return;
    last = queryString(query);
    waiting = true;
    const answer = await ask(route, query).catch(explain);
    waiting = false;
    if (answer) failure.remove();
    else element.append(failure);
    showWarnings(element, answer && "warnings" in answer ? answer.warnings : []);
    if (answer && element.isConnected) show(answer, query);
    refresh();
  }

  element.ariaBusy = "true";
  watch(element, refresh);
  return refresh;
}
