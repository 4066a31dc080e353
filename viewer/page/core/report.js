// A report is this page with the server inside it. This hands each question to the engine, or to the summaries.
import { queryString, threadSet } from "./query.js";
import { engineRoute } from "./report_engine.js";
import { contents, hasDetail, jsonOf } from "./report_parts.js";
import { askSummaries } from "./report_summaries.js";

/** @import {Query, Span} from "./types.js" */

export { isReport } from "./report_parts.js";

/**
 * @param {string} route
 * @param {Query} query
 * @param {Span} shown the page's range. A detail asks about a pixel of it, and a comparison may ask about none
 * @returns {Promise<any>}
 */
export async function askReport(route, query, shown) {
  if (route === "trace" || route === "views") return jsonOf(route);
  const isTimeless = route === "counterparts" || query.view === "names" || query.view === "info";
  if (!hasDetail(shown) && !(isTimeless && contents.windows.length))
    return askSummaries(
      route,
      route === "detail" ? { ...query, ...shown } : query,
      threadSet(String(query.threads ?? "")),
    );
  if (!isTimeless && contents.withheld.includes(String(query.view)))
    throw new Error("that depends on more of the trace than this report holds; open the trace with `ccviz view`");
  const text = await engineRoute(`api/${route}?${queryString(query)}`);
  return route === "save" ? text : JSON.parse(text);
}
