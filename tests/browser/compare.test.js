// Two traces: the comparison in the viewer, and in a report.
import assert from "node:assert/strict";
import { fixture, json } from "../commands/run.js";
import {
  click,
  column,
  dragAcross,
  eventually,
  hoverShows,
  openTab,
  pageTest,
  pickedNames,
  row,
  table,
  report,
  serve,
  shownRange,
  spot,
  textOf,
  whileStopped,
} from "./browser.js";
import { paperTrace, sampledTrace } from "./traces.js";

const traces = [paperTrace(), paperTrace({ hops: false })];
const { address, server } = await serve(...traces);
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
  await eventually(() => textOf(page, ".verdict h2"), headline("--zoom", await textOf(page, ".range strong")));
});

pageTest("a late answer does not undo a newer choice of trace", `${address}#view=cores`, async (page) => {
  await whileStopped(page, server, async () => {
    await click(page, "After");
    await click(page, "Before");
  });
  assert.equal(await textOf(page, ".trace strong"), "paper.txt");
});

const recordings = [fixture("server-free.dat"), fixture("server-pinned.dat")];
const recorded = await serve(...recordings);

pageTest("the basis can be changed, and a zoom that changes it says so", recorded.address, async (page) => {
  const verdictIs = (...words) =>
    eventually(() => textOf(page, ".verdict h2"), json("compare", ...recordings, ...words).explanation.split("\n")[0]);
  const { y, height } = await table(page, "Changes").getByRole("row", { name: "Wall time" }).boundingBox();
  assert.ok(y + height <= 800, "the tables are in sight");
  await click(page, "By Scheduler");
  await verdictIs("--by-scheduler");
  await click(page, "By Scheduler");
  await page.getByLabel("Metric").fill("10,20");
  await page.keyboard.press("Enter");
  await verdictIs("--metric", "10,20");
  await page.getByLabel("Metric").fill("");
  await page.keyboard.press("Enter");
  await eventually(() => textOf(page, ".basis .hint"), "Judged by wall time.");
  await click(page, "Zoom in");
  await eventually(() => textOf(page, ".basis .hint"), /scheduler's cost\. The zoom has changed that: .* wall time/);
});

pageTest("advice names the page's controls, or the command that takes a flag", address, async (page) => {
  const advice = await textOf(page, ".verdict p");
  assert.match(advice, /for want of a wall time or a “Metric”/);
  assert.match(advice, /--before and --after \(flags of ccviz compare\)/);
  await openTab(page, "Functions");
  assert.match(await textOf(page, "[role=alert]"), /^The trace paper\.txt has no CPU samples/);
});

pageTest("Before and After keep the function and the picks", `${recorded.address}#view=cores`, async (page) => {
  await row(page, "Legend", "worker-0").click();
  await openTab(page, "Functions");
  await row(page, "Functions", "search_index").click();
  await click(page, "After");
  await eventually(() => textOf(page, ".trace strong"), "server-pinned.dat");
  await eventually(() => textOf(page, ".details h3"), "search_index");
  await openTab(page, "Cores");
  await eventually(() => pickedNames(page), ["worker-0"]);
});

pageTest(
  "a trace with no switches can be After, and says what it lacks",
  `${(await serve(traces[0], sampledTrace())).address}#view=cores`,
  async (page) => {
    await click(page, "After");
    await eventually(() => textOf(page, "[role=alert]"), /has no scheduler events/);
    await click(page, "Before");
    await eventually(() => column(page, "Legend", "cross_core_switches"), ["9", "1", "0", "0"]);
  },
);
