// Asks the server. In a report, the answers that it holds stand in for one.
import { askReport, isReport } from "./report.js";

/** @import {Answers, Query} from "./types.js" */

/** @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const pairs = given.map(([key, value]) => [key, String(typeof value === "boolean" ? Number(value) : value)]);
  return String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
}

/** @type {(route: string, query: Query) => Promise<Response>} */
export async function request(route, query) {
  const response = await fetch(`api/${route}?${queryString(query)}`).catch(() => {
    throw new Error("The server does not answer. Run ccviz view again, and open the address that it prints");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Query} query
 * @returns {Promise<Answers[Route]>}
 */
export async function ask(route, query) {
  const answer = isReport ? await askReport(route, query) : await (await request(route, query)).json();
  if (answer.unavailable) throw new Error(answer.unavailable);
  return answer;
}
