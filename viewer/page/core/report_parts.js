// The parts that a report holds, as viewer/report/parts.c writes them. In the viewer there are none.
import { fromBase64 } from "./base64.js";

/** @import {Query, Span} from "./types.js" */
/** @typedef {{kind: string, query: [string, string][], text: string, bytes?: Promise<Uint8Array<ArrayBuffer>>}} Part */

/**
 * @typedef {object} Contents
 * @property {Span[]} windows  within each, the engine answers any question
 * @property {Span[]} summaries  the ranges with finished answers; none where the one window is the whole trace
 * @property {string[]} withheld  views that the engine would answer wrongly
 * @property {string[]} left_out  kinds of kernel event
 */

const packed = document.getElementById("parts")?.textContent ?? "";

/** @type {Part[]} */
const parts = packed.split("\n").map((line) => {
  const [kind, query, text] = line.split(" ");
  return { kind, query: [...new URLSearchParams(query)], text };
});

/** @param {string} text */
async function inflate(text) {
  const plain = new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(plain).arrayBuffer());
}

/** The first part of that kind whose own parameters all agree with the query's. @type {(kind: string, query?: Query) => Promise<Uint8Array<ArrayBuffer>> | undefined} */
export function bytesOf(kind, query = {}) {
  const agrees = (/** @type {string[]} */ [key, value]) =>
    query[key] === value || Number(query[key] ?? (key === "start" ? NaN : 0)) === Number(value);
  const hasRange = query.start !== undefined;
  const fits = (/** @type {Part} */ part) =>
    part.query.every(agrees) && hasRange === part.query.some(([key]) => key === "start");
  const found = parts.find((part) => part.kind === kind && fits(part));
  return found && (found.bytes ??= inflate(found.text));
}

/** @type {(kind: string, query?: Query) => Promise<any>} */
export async function jsonOf(kind, query) {
  const bytes = await bytesOf(kind, query);
  return bytes && JSON.parse(new TextDecoder().decode(bytes));
}

export const isReport = Boolean(packed);

/** @type {Contents} */
export const contents = (await jsonOf("contents")) ?? { windows: [], summaries: [], withheld: [], left_out: [] };

/** Whether any question can be asked of this range. @param {Span} range */
export const hasDetail = ({ start, end }) =>
  !contents.summaries.length || contents.windows.some((window) => window.start <= start && end <= window.end);
