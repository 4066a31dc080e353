// Every view, and which is on show.
import { calltree } from "./call_tree.js";
import { callers } from "./callers.js";
import { compare } from "./compare.js";
import { cores } from "./cores.js";
import { flame } from "./flame.js";
import { functions, modules } from "./functions.js";
import { source } from "./source.js";
import { summary } from "./summary.js";
import { threads } from "./threads.js";
import { shownView, viewsOnOffer } from "./view.js";

const views = [compare, cores, threads, summary, calltree, callers, functions, modules, flame, source];

/** Source has a tab only while it is on show. */
export const tabbedViews = () => views.filter(({ key }) => viewsOnOffer().includes(key) || key === shownView());

export const currentView = () => views.find(({ key }) => key === shownView()) ?? summary;
