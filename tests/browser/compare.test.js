// Two traces: the comparison in the viewer, and in a report.
import assert from "node:assert/strict";
import { json } from "../commands/run.js";
import {
  click,
  column,
  dragAcross,
  eventually,
  hoverShows,
  openTab,
  pageTest,
  report,
  serve,
  shownRange,
  spot,
  textOf,
} from "./browser.js";
import { paperTrace } from "./traces.js";

const traces = [paperTrace(), paperTrace({ hops: false })];
const { address } = await serve(...traces);
const headline = (...words) => json("compare", ...traces, ...words).explanation.split("\n")[0];

async function showsBothSides(page) {
  assert.equal(await textOf(page, ".verdict h2"), headline());
  await openTab(page, "Cores");
  await eventually(() => column(page, "Legend", "cross_core_switches"), ["9", "1", "0", "0"]);
  await click(page, "After");
  await eventually(() => column(page, "Legend", "cross_core_switches"), ["1", "0", "0", "0"]);
}

pageTest("the verdict is that of ccviz compare, and either trace has every view", address, showsBothSides);
pageTest("a report of two traces holds the same", report("both.html", ...traces).href, showsBothSides);

pageTest("a drag in one chart zooms both", address, async (page) => {
  await dragAcross(page, await spot(page, 0.3, 0), await spot(page, 0.4, 0));
  await eventually(() => shownRange(page), [300, 400]);
  // From 300 to 360 ms, hopper ran on core 1 before, and on core 0 after.
  for (const [side, core] of [1, 0].entries()) {
    await page.mouse.move(0, 0);
    await hoverShows(page, /^hopper[^]*Start\s+0.3s/, 0.45, core, page.locator(".timeline").nth(side));
  }
  await eventually(() => textOf(page, ".verdict h2"), headline("--zoom", "300-400ms"));
});
