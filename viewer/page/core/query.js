// A question's parameters as text, and lists of threads within them.

/** @import {Query} from "./types.js" */

const MOST_THREADS = 4_000_000;

/** An array is a repeated parameter. @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const pairs = given.flatMap(([key, values]) =>
    [values].flat().map((value) => [key, String(typeof value === "boolean" ? Number(value) : value)]),
  );
  return String(new URLSearchParams(pairs)).replaceAll("%2C", ",");
}

/** From "5,7-9". @param {string} text */
export function threadSet(text) {
  /** @type {Set<number>} */
  const threads = new Set();
  for (const [, first, last = first] of text.matchAll(/(\d+)(?:-(\d+))?/g))
    for (let id = Number(first); id <= Math.min(Number(last), MOST_THREADS); id++) threads.add(id);
  return threads;
}

/** To "5,7-9". @param {Iterable<number>} threads */
export function threadList(threads) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const id of [...new Set(threads)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === id - 1) run[1] = id;
    else runs.push([id, id]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join();
}
