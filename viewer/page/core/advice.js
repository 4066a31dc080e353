// Advice is worded for the command line. This puts it in the page's words, or says which command it is for.
import { flagsOf, flagTitle } from "./flags.js";
import { state } from "./state.js";
import { catalog } from "./traces.js";
import { isReport } from "./report_parts.js";

// What `ccviz view` and `ccviz report` take themselves.
const TAKEN = [
  "zoom",
  "absolute",
  "process",
  "thread",
  "core",
  "all",
  "topology",
  "event",
  isReport ? "max-size" : "source-dir",
];

/** @type {Record<string, string>} */
const CONTROLS = {
  external: "turning off “Just My Code”",
  root: "“Set Root”",
  search: "the search",
  matrix: "“Core to Core”",
  residency: "“Residency”",
  distance: "“Distance”",
};

/** @param {string} text */
export function inPageWords(text) {
  /** @type {Set<string>} */
  const foreign = new Set();
  // A whole command, in backquotes or not, stays as it is.
  const worded = text.replace(
    /`[^`]*`|\b(?:ccviz|perf|trace-cmd) [a-z]+[^;,)]*|(?<![\w-])--([a-z][a-z-]*)/g,
    (whole, name) => {
      if (!name || TAKEN.includes(name)) return whole;
      if (flagsOf(state.view).some((flag) => flag.name === name)) return `“${flagTitle(name)}”`;
      if (CONTROLS[name]) return CONTROLS[name];
      const view = catalog.find(({ flags }) => flags.some((flag) => flag.name === name));
      foreign.add(view ? `--${name} is a flag of \`ccviz ${view.name}\`` : "on the command line");
      return whole;
    },
  );
  return foreign.size ? `${worded.replace(/\.$/, "")} (${[...foreign].join("; ")})` : worded;
}
