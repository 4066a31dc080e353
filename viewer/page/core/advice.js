// Advice is worded for the command line. This puts it in the page's words, or says which command it is for.
import { flagsOf, flagTitle } from "./flags.js";
import { state } from "./state.js";
import { catalog, traces } from "./traces.js";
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

/** Flags that no view takes. @type {Record<string, string>} */
const COMMANDS = { place: "record", before: "compare", after: "compare", "fail-if": "compare" };

const COMMAND_OR_FLAG = /`[^`]*`|\b(?:(?:ccviz|perf|trace-cmd) [a-z]+|record -)[^;,)]*|(?<![\w-])--([a-z][a-z-]*)/g;
const UNREAD_SOURCE = /^cannot read (.*), so only its line numbers are shown;.*/;
const NO_SOURCE =
  "a report holds no source code, so only the line numbers of $1 are shown; `ccviz view` shows the code";

/** The header names the trace already. @param {string} text */
function withoutPath(text) {
  const trace = traces.find(({ path }) => text.startsWith(`${path} `));
  return trace ? (traces.length > 1 ? `the trace ${trace.name}` : "this trace") + text.slice(trace.path.length) : text;
}

/** @param {string} name */
function controlFor(name) {
  if (flagsOf(state.view).some((flag) => flag.name === name)) return `“${flagTitle(name)}”`;
  return name === "root" && state.view === "flame" ? "a click on a frame" : CONTROLS[name];
}

/** @param {string} text */
export function inPageWords(text) {
  /** @type {Map<string, Set<string>>} by the command that takes them */
  const foreign = new Map();
  const told = withoutPath(isReport ? text.replace(UNREAD_SOURCE, NO_SOURCE) : text).replace(
    "with --process or --thread",
    "by picking its threads",
  );
  // A whole command, in backquotes or not, stays as it is. So does another program's flag.
  const worded = told.replace(COMMAND_OR_FLAG, (whole, name) => {
    if (!name || TAKEN.includes(name)) return whole;
    if (controlFor(name)) return controlFor(name);
    const command = COMMANDS[name] ?? catalog.find(({ flags }) => flags.some((flag) => flag.name === name))?.name;
    if (command) foreign.set(command, (foreign.get(command) ?? new Set()).add(whole));
    return whole;
  });
  const notes = [...foreign].map(
    ([command, flags]) => `${flags.size > 1 ? "flags" : "a flag"} of \`ccviz ${command}\``,
  );
  return notes.length ? worded.replace(/\.?$/, (stop) => ` (${notes.join("; ")})${stop}`) : worded;
}
