// The CPU views, on samples worked out on paper, in the viewer and in a report.
import assert from "node:assert/strict";
import { json } from "../commands/run.js";
import {
  click,
  column,
  currentTab,
  dragAcross,
  eventually,
  isFirefox,
  openTab,
  pageTest,
  report,
  row,
  serve,
  settled,
  shownRange,
  spot,
  textOf,
} from "./browser.js";
import { queuedTrace, sampledTrace } from "./traces.js";

const [trace, queued] = [sampledTrace(), queuedTrace()];
const [{ address }, queuedView] = await Promise.all([serve(trace), serve(queued)]);
const reported = report("sampled.html", trace).href;

const PROCESS = json("calltree", trace).calltree[0].name;
const EXTERNAL = "[External Code]";
const namesAre = (page, label, ...names) => eventually(() => column(page, label, "name"), names);
const hotNames = (page) => page.locator("[role=row].hot [data-key=name]").allTextContents();

async function choose(page, label, name, item) {
  await row(page, label, name).click({ button: "right" });
  await click(page, item, "menuitem");
}

pageTest("the Summary and its details follow a dragged range and the thread filter", address, async (page) => {
  await namesAre(page, "Hot Path", PROCESS, EXTERNAL, "main", "work", "hash");
  assert.deepEqual(await column(page, "Top functions", "self_cpu_percent"), ["60.00%", "20.00%", "10.00%", "10.00%"]);
  await dragAcross(page, await spot(page, 0.01), await spot(page, 0.25));
  await namesAre(page, "Top functions", "parse", "memcpy");

  await click(page, "Reset zoom");
  await click(page, "All threads");
  await row(page, "Thread filter", "worker").click();
  await page.keyboard.press("Escape");
  await namesAre(page, "Top functions", "hash", "copy");
  await row(page, "Top functions", "copy").click();
  await eventually(() => textOf(page, ".details"), /copy\s+Total CPU %\s+14.29%/);
});

pageTest("an insight jumps to its evidence", `${queuedView.address}#view=summary`, async (page) => {
  const [insight] = json("summary", queued).insights;
  assert.equal(await textOf(page, ".insights li:first-child h3"), insight.title);
  await page.getByRole("button", { name: "Show Evidence" }).first().click();
  await eventually(
    () => shownRange(page),
    [insight.start_ns, insight.end_ns].map((ns) => Math.round(ns / 1e6)),
  );
  await eventually(
    async () => (await page.locator("[aria-selected=true] [data-key=tid]").allTextContents()).sort(),
    insight.tids.split(",").sort(),
  );
});

for (const [where, home] of [
  ["viewer", address],
  ["report", reported],
]) {
  pageTest(
    `in the ${where}, the Call Tree opens, roots, sorts, searches and unfolds`,
    `${home}#view=calltree`,
    async (page) => {
      await namesAre(page, "Call Tree", PROCESS, EXTERNAL, "main", "work", "hash", "copy", "parse");
      assert.deepEqual(await hotNames(page), [PROCESS, EXTERNAL, "main", "work", "hash"]);
      await click(page, "Show Hot Path");
      assert.deepEqual(await hotNames(page), []);

      await row(page, "Call Tree", "work").click();
      await page.keyboard.press("ArrowLeft");
      await namesAre(page, "Call Tree", PROCESS, EXTERNAL, "main", "work", "parse");
      await click(page, "Expand Hot Path");
      await eventually(() => hotNames(page), ["work", "hash"]);

      await choose(page, "Call Tree", "main", "Set Root");
      await click(page, "Function Name");
      await namesAre(page, "Call Tree", "main", "parse", "work", "copy", "hash");
      await page.getByRole("row", { name: "parse" }).locator(".twisty").click();
      await namesAre(page, "Call Tree", "main", "parse", EXTERNAL, "work", "copy", "hash");
      await click(page, "Reset Root");
      await eventually(async () => (await column(page, "Call Tree", "name"))[0], PROCESS);

      await click(page, "Just My Code", "switch");
      await page.getByRole("searchbox").click();
      await page.keyboard.type("memc");
      await namesAre(page, "Call Tree", PROCESS, "__libc_start_main", "main", "parse", "memcpy");
      await settled(page);
      await click(page, "Columns");
      await click(page, "Inclusive Samples", "checkbox");
      assert.deepEqual(await column(page, "Call Tree", "inclusive_samples"), ["100", "100", "100", "30", "10"]);
    },
  );

  pageTest(`in the ${where}, a function has details, and a frame zooms`, `${home}#view=functions`, async (page) => {
    await row(page, "Functions", "parse").click();
    await eventually(() => textOf(page, ".details"), /parse\s+Total CPU %\s+30.00%[^]*Self CPU %\s+20.00%/);
    await choose(page, "Functions", "parse", "View in Flame Graph");
    const widthOf = (name) =>
      page
        .locator(".frame", { hasText: name })
        .evaluateAll((all) => all.map(({ style }) => Math.round(parseFloat(style.width))));
    await eventually(() => textOf(page, ".frame.selected"), "parse");
    await eventually(() => widthOf("parse"), [100]);
    await click(page, "Reset Zoom");
    await settled(page);
    assert.deepEqual([await widthOf("work"), await widthOf("hash")], [[70], [60]]);
    await click(page, "work");
    await eventually(
      async () => [await widthOf("main"), await widthOf("work"), await widthOf("hash"), await widthOf("parse")],
      [[100], [100], [86], []],
    );
    await click(page, "Reset Zoom");
    await eventually(() => widthOf("parse"), [30]);
  });
}

pageTest(
  "the menu leads to a function in Caller/Callee, Modules and the Call Tree",
  `${address}#view=functions`,
  async (page) => {
    await choose(page, "Functions", "work", "View in Caller/Callee");
    await namesAre(page, "Called Functions", "hash", "copy");
    await row(page, "Calling Functions", "main").click();
    await namesAre(page, "Called Functions", "work", "parse");
    await row(page, "Called Functions", "parse").click();
    await choose(page, "Called Functions", "memcpy", "View in Modules");
    await eventually(
      async () => (await column(page, "Modules", "name")).sort(),
      ["__libc_start_main", "libc.so.6", "memcpy", "server"],
    );
    await choose(page, "Modules", "memcpy", "View in Call Tree");
    await eventually(() => textOf(page, "[aria-selected=true] [data-key=name]"), "memcpy");
    assert.equal(await page.getByRole("switch").isChecked(), false, "Just My Code would have hidden it");
  },
);

pageTest(
  "a double click opens the source, even where the details open under it",
  address,
  async (page) => {
    for (const [view, target] of [
      ["Functions", page.getByRole("row", { name: "parse" }).locator("[data-key=module]")],
      ["Flame Graph", page.locator(".frame", { hasText: "parse" })],
    ]) {
      await openTab(page, view);
      await page.keyboard.press("Escape");
      await settled(page);
      await target.dblclick();
      await eventually(() => currentTab(page), "Source");
      await eventually(() => textOf(page, ".details h3"), "parse");
    }
  },
  { skip: isFirefox && "Firefox's driver makes no double clicks" },
);
