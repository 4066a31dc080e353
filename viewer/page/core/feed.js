// Keeps an element supplied with the answer to its current question. Only one request is ever under way, so a
// fast gesture skips the states between and never queues behind them. A slow one that is no longer wanted is
// dropped, which ends its query in the server.
import { inPageWords } from "./advice.js";
import { ask } from "./api.js";
import { fill, h, withCode } from "./dom.js";
import { queryString } from "./query.js";
import { watch } from "./state.js";
import { showWarnings } from "./warnings.js";

/** @import {Answers, Query} from "./types.js" */

const PATIENCE_MS = 400;

/** @param {unknown} error */
export function sentence(error) {
  const text = inPageWords(error instanceof Error ? error.message : String(error));
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/**
 * @template {keyof Answers} Route
 * @param {HTMLElement} element marked busy while it waits, and covered by the message where the request fails
 * @param {Route} route
 * @param {() => Query | null} question null while there is nothing to ask
 * @param {(answer: Answers[Route], asked: Query, isCurrent: boolean) => void} show
 *     an answer that is not current may be drawn until the next comes, but must not be acted on
 * @returns {() => void} asks again if the question has changed, as every change of state does
 */
export function feed(element, route, question, show) {
  const failure = h("p", { class: "notice cover", role: "alert" });
  let last = "";
  let waiting = false;

  const current = () => (element.isConnected ? question() : null);
  function isCurrent() {
    const query = current();
    return query !== null && queryString(query) === last;
  }

  /** @param {Query} query */
  async function askWhileWanted(query) {
    const request = new AbortController();
    const timer = setInterval(() => isCurrent() || request.abort(), PATIENCE_MS);
    try {
      const answer = await ask(route, query, request.signal);
      failure.remove();
      showWarnings(element, "warnings" in answer ? answer.warnings : []);
      return answer;
    } catch (error) {
      if (request.signal.aborted || !isCurrent()) last = "";
      else {
        element.append(fill(failure, h("span", {}, ...withCode(sentence(error)))));
        showWarnings(element, []);
      }
      return undefined;
    } finally {
      clearInterval(timer);
    }
  }

  async function refresh() {
    const query = current();
    if (query === null && element.isConnected) {
      element.ariaBusy = "false";
      if (failure.parentNode) last = "";
      failure.remove();
    }
    if (waiting || query === null) return;
    const isNew = queryString(query) !== last;
    element.ariaBusy = String(isNew);
    if (!isNew) return;
    last = queryString(query);
    waiting = true;
    const answer = await askWhileWanted(query);
    waiting = false;
    if (answer && element.isConnected) show(answer, query, isCurrent());
    refresh();
  }

  element.ariaBusy = "true";
  watch(element, refresh);
  return refresh;
}
