// The views' own flags, as the user has set them. A flag holds in every view that takes it.
import { state, update } from "./state.js";
import { catalog } from "./traces.js";

/** @import {Flag, Query} from "./types.js" */

// The page has its own ways to say these.
const BUILT_IN = [
  "search",
  "external",
  "hot-path",
  "depth",
  "min-percent",
  "root",
  "tracks",
  "source-dir",
  "matrix",
  "residency",
  "distance",
  "schema",
];

/** Those that get a control. @param {string} view */
export const flagsOf = (view) =>
  catalog.find(({ name }) => name === view)?.flags.filter(({ name }) => !BUILT_IN.includes(name)) ?? [];

/** @param {string} name */
export const flagValue = (name) => new URLSearchParams(state.flags).get(name) ?? "";

/** An empty value unsets it. @type {(name: string, value: string, changes?: Partial<import("./state.js").State>) => void} */
export function setFlag(name, value, changes) {
  const flags = new URLSearchParams(state.flags);
  if (value) flags.set(name, value);
  else flags.delete(name);
  update({ flags: String(flags), root: 0, node: 0, ...changes });
}

/** "off-cpu" is "Off-CPU". @param {string} name */
export const flagTitle = (name) =>
  name
    .replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
    .replaceAll("-", " ")
    .replace(" Cpu", "-CPU");

/** A flag that may be repeated takes several words. @param {Flag} flag */
function valuesOf({ name, help }) {
  const text = flagValue(name);
  return /repeated/.test(help) && name !== "where" ? text.split(" ").filter(Boolean) : text ? [text] : [];
}

/** As parameters of a query. @type {(view: string) => Query} */
export const flagQuery = (view) =>
  Object.fromEntries(
    flagsOf(view).flatMap((flag) => (valuesOf(flag).length ? [[`--${flag.name}`, valuesOf(flag)]] : [])),
  );

/** As words of a command line. @param {string} view */
export const flagWords = (view) =>
  flagsOf(view).flatMap((flag) =>
    valuesOf(flag).flatMap((value) => [`--${flag.name}`, ...(flag.value ? [value] : [])]),
  );
