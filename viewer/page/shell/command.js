// The command line that gives what the page shows.
import { ask } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { flagWords } from "../core/flags.js";
import { sentence } from "../core/feed.js";
import { canZoom, range, rangeText, selection, trace, traces, wholeLength } from "../core/selection.js";
import { state } from "../core/state.js";
import { catalog, givenFlags } from "../core/traces.js";
import { currentView } from "../views/all.js";
import { shownColumns } from "../widgets/column_chooser.js";
import { below, popup } from "../widgets/popup.js";

const MOST_ROWS = 65536;
const READING_FLAGS = ["topology", "event"];

const isOfRange = (/** @type {string} */ name) => name === "zoom" || name === "absolute";

/** For a POSIX shell. @param {string} word */
export const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The flags that `view` or `report` was given, as they were typed. @param {(name: string) => boolean} wanted */
export const givenWords = (wanted) =>
  givenFlags
    .filter(([name]) => wanted(name))
    .flatMap(([name, value]) => (value ? [`--${name}`, value] : [`--${name}`]));

/** @param {boolean} isBoth */
async function selectionWords(isBoth) {
  const { start, end } = range();
  const shown = canZoom() && end - start < wholeLength() ? ["--zoom", rangeText(range())] : [];
  // A mark says more than its range: which thread, and where it lies in each of two traces.
  const zoom = state.start < 0 && (isBoth || traces.length === 1) ? givenWords(isOfRange) : shown;
  if (!state.threads || isBoth) return [...zoom, ...givenWords((name) => !isOfRange(name))];
  const { columns, rows } = await ask("table", { ...selection(), view: "names", count: MOST_ROWS });
  const tids = new Set(rows.map(({ texts }) => texts[columns.findIndex(({ key }) => key === "tid")]));
  return [
    ...zoom,
    ...[...tids].flatMap((tid) => ["--thread", tid]),
    ...givenWords((name) => !isOfRange(name) && name !== "thread" && name !== "process"),
  ];
}

/** @param {string} id */
async function functionName(id) {
  return (await ask("detail", { ...selection(), view: "functions", function: id })).title;
}

async function command() {
  const view = currentView();
  const facts = catalog.find(({ name }) => name === view.key);
  const takes = (/** @type {string} */ flag) => facts?.flags.some(({ name }) => name === flag);
  /** @type {(flag: string, value: string | false | undefined) => string[]} */
  const flag = (name, value) => (value ? [`--${name}`, value] : []);
  const isBoth = Boolean(facts?.needs.includes("two_traces"));
  const words = [
    ...["ccviz", view.key],
    ...(isBoth ? traces : [trace()]).map(({ path }) => (path === "standard input" ? "-" : path)),
    ...(facts?.operand === "function" ? [await functionName(String(view.saves().function))] : []),
    ...(view.words?.() ?? flag("table", state.table)),
    ...(facts?.needs.includes("whole_trace")
      ? givenWords((name) => READING_FLAGS.includes(name))
      : await selectionWords(isBoth)),
    ...flagWords(view.key),
    ...(state.external && takes("external") ? ["--external"] : []),
    ...flag("search", takes("search") && state.search),
    ...flag("tracks", takes("tracks") && state.tracks),
    ...flag("sort", state.sort),
    ...flag("columns", shownColumns()),
  ];
  const lost = [state.search && !takes("search") && "the search", state.root && "the chosen root"].filter(Boolean);
  return { line: words.map(quoted).join(" "), lost };
}

/** It is shown too, since a browser may refuse the clipboard. @param {Event} event */
export async function copyCommand(event) {
  const [place, element] = [below(event), h("div", { class: "command-line", role: "status" })];
  try {
    const { line, lost } = await command();
    const isCopied = await navigator.clipboard?.writeText(line).then(
      () => true,
      () => false,
    );
    const note = `${isCopied ? "Copied." : "Select it to copy it."}${lost.length ? ` It leaves out ${lost.join(" and ")}.` : ""}`;
    fill(element, h("code", {}, line), h("p", { class: "hint" }, note));
  } catch (error) {
    fill(element, sentence(error));
  }
  popup(element, place);
}
