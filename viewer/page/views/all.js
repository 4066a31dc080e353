// The views that the page draws in its own way, and how all of them are grouped into tabs.
import { recall } from "../core/memory.js";
import { isReport } from "../core/report.js";
import { trace } from "../core/selection.js";
import { catalog } from "../core/traces.js";
import { notice } from "../widgets/panels.js";
import { calltree } from "./call_tree.js";
import { callers } from "./callers.js";
import { compare } from "./compare.js";
import { cores } from "./cores.js";
import { flame } from "./flame.js";
import { functions, modules } from "./functions.js";
import { source } from "./source.js";
import { sql } from "./sql.js";
import { summary } from "./summary.js";
import { tableView } from "./tables.js";
import { threads } from "./threads.js";
import { belowTimeline, goTo, shownView, viewsOnOffer } from "./view.js";
import { path, why } from "./why.js";

/** @import {ViewFacts} from "../core/types.js" */
/** @typedef {{title: string, views: ViewFacts[]}} Group */

const GROUPS = ["Compare", "Overview", "Cores", "Waits", "CPU", "Data"]; // others follow these

const drawn = [compare, cores, threads, why, path, summary, calltree, callers, functions, modules, flame, source, sql];

export const currentView = () => drawn.find(({ key }) => key === shownView()) ?? tableView(shownView());

/** @param {ViewFacts["needs"]} needs */
const wantsSwitches = (needs) => needs.includes("switches") && !needs.includes("two_traces") && !trace().has_switches;

/** A view that can show nothing has no controls either, and says why just once. */
export function buildCurrentView() {
  const { needs = [], title = "" } = catalog.find(({ name }) => name === shownView()) ?? {};
  if (!wantsSwitches(needs)) return currentView().build();
  const lack = `This trace has no scheduler events that say who ran on which core, and ${title} needs them.`;
  return belowTimeline(notice(`${lack} \`ccviz record -- COMMAND\` and \`trace-cmd record -e sched\` take them.`));
}

/** What the trace lacks for it, or "". @param {ViewFacts} view */
export function lacks({ name, needs }) {
  if (isReport && name === "sql") return "A report has no SQL";
  if (wantsSwitches(needs)) return "This trace has no context switches";
  return needs.includes("samples") && !trace().has_samples ? "This trace has no CPU samples" : "";
}

/** Source has a tab only while it is on show. @returns {Group[]} */
export function groups() {
  const views = catalog.filter(
    ({ name }) => viewsOnOffer().includes(name) && (name !== "source" || name === shownView()),
  );
  const groupOf = (/** @type {ViewFacts} */ { name, group }) => (name === "compare" ? "Compare" : group);
  return [...new Set([...GROUPS, ...views.map(groupOf)])]
    .map((title) => ({ title, views: views.filter((view) => groupOf(view) === title) }))
    .filter((group) => group.views.length);
}

export const currentGroup = () =>
  groups().find(({ views }) => views.some(({ name }) => name === shownView())) ?? groups()[0];

/** At the view where the user left it. @param {Group} group */
export function goToGroup({ title, views }) {
  const last = views.find(({ name }) => name === recall(`last of ${title}`, ""));
  goTo((last ?? views[0]).name);
}
