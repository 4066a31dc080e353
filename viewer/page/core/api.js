// Asks the server. In a report, the engine that it holds stands in for one.
import { queryString } from "./query.js";
import { askReport, isReport } from "./report.js";
import { range } from "./traces.js";

/** @import {Answers, Query} from "./types.js" */

/** @type {(route: string, query: Query, signal?: AbortSignal) => Promise<Response>} */
export async function request(route, query, signal) {
  const parameters = queryString(query);
  const response = await fetch(`api/${route}${parameters && "?"}${parameters}`, { signal }).catch(() => {
    throw new Error("The server does not answer. Run ccviz view again, and open the address that it prints");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Query} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Route]>}
 */
export async function ask(route, query, signal) {
  const answer = isReport ? await askReport(route, query, range()) : await (await request(route, query, signal)).json();
  if (answer.unavailable) throw new Error(answer.unavailable);
  return answer;
}
