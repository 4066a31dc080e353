// Waits for the server to open its traces, and chooses the first view.
import { ask, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { isReport } from "../core/report.js";
import { selection } from "../core/selection.js";
import { amend, state } from "../core/state.js";
import { takeTraces, trace } from "../core/traces.js";
import { usualView } from "../views/view.js";

const POLL_MS = 250;
const MOST_SWITCHES_TO_AWAIT = 2e6; // past that, the insights would hold up the first picture

/** @param {Promise<unknown>} opened */
async function showProgressUntil(opened) {
  const [bar, text] = [h("progress", { max: 100, "aria-label": "Opening" }), h("p")];
  const pause = () => new Promise((resume) => setTimeout(resume, POLL_MS, false));
  while (!(await Promise.race([opened.then(() => true), pause()]))) {
    const { doing, percent } = await (await request("progress", {})).json();
    if (!doing) continue;
    if (percent) bar.value = percent; // how much a pipe holds is never known
    text.textContent = `${doing.charAt(0).toUpperCase()}${doing.slice(1)}${percent ? `: ${percent}%` : "…"}`;
    document.title = `${text.textContent} · ccviz`;
    fill(document.body, h("div", { class: "notice opening", role: "status" }, bar, text));
  }
}

/** With nothing asked for, the page opens on the insights where there are any. */
async function firstView() {
  if (location.hash.length > 1 || usualView() !== "cores" || (!isReport && trace().switches > MOST_SWITCHES_TO_AWAIT))
    return usualView();
  const insights = await ask("table", { ...selection(), view: "insights" }).catch(() => undefined); // Summary reports it
  return insights?.total ? "summary" : "cores";
}

export async function open() {
  const opened = Promise.all([ask("trace", {}), ask("views", {})]);
  if (!isReport) await showProgressUntil(opened);
  takeTraces(...(await opened));
  if (!state.view) amend({ view: await firstView() });
}
