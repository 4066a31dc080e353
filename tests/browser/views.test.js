// The tabs that come from the table of views, with their flags and links, in the viewer and in a report.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fixture, json, root } from "../commands/run.js";
import {
  click,
  column,
  currentTab,
  eventually,
  inAddress,
  openSource,
  openTab,
  pageTest,
  pickedNames,
  report,
  row,
  serve,
  settled,
  table,
  textOf,
} from "./browser.js";
import { crowdedTrace, paperTrace, queuedTrace } from "./traces.js";

const [recording, paper] = [fixture("server-free.dat"), paperTrace()];
const [recorded, onPaper, queued] = await Promise.all([recording, paper, queuedTrace()].map((trace) => serve(trace)));

pageTest("with nothing asked for, the page opens on its insights", `${queued.address}#`, async (page) =>
  assert.equal(await currentTab(page), "Summary"),
);

const reported = report("views.html", recording).href;

pageTest("a report says that it has no SQL and no source code", `${reported}#view=functions`, async (page) => {
  await openSource(page, "search_index");
  await eventually(() => textOf(page, ".warnings"), /A report holds no source code, so only .* line numbers/i);
  const lines = json("source", recording, "search_index").lines.filter((line) => line.inclusive_samples);
  assert.deepEqual(
    await column(page, "Source", "line"),
    lines.map(({ line }) => String(line)),
  );
  await openTab(page, "SQL");
  assert.match(await textOf(page, "main"), /A report has no SQL/);
  assert.equal(await page.locator(".warnings li").count(), 0);
});

pageTest("in a report, a table view has its flags, and its cells lead on", `${reported}#view=blocks`, async (page) => {
  await page.getByLabel("Reason", { exact: true }).fill("timer");
  await page.keyboard.press("Enter");
  const [longest] = json("blocks", recording, "--reason", "timer").blocks;
  await eventually(async () => [...new Set(await column(page, "Blocks", "reason"))], ["timer"]);
  assert.equal((await column(page, "Blocks", "name"))[0], longest.name);
  await table(page, "Blocks").locator("[data-key=start_ns] [role=link]").first().click();
  await eventually(() => pickedNames(page), [longest.name]);
  assert.ok(
    inAddress(page, "start") <= longest.start_ns && inAddress(page, "end") >= longest.start_ns + longest.time_ns,
  );
});

pageTest(
  "the CPU views turn off-CPU and upside down, and the legend groups",
  `${recorded.address}#view=functions`,
  async (page) => {
    await click(page, "Off-CPU");
    const firstNames = async (label) => (await column(page, label, "name")).slice(0, 2);
    const rowsOf = (command, key, words) => json(command, recording, ...words)[key];
    const expected = (command, key, ...words) =>
      rowsOf(command, key, words)
        .slice(0, 2)
        .map(({ name }) => name);
    await eventually(() => firstNames("Functions"), expected("functions", "functions", "--off-cpu"));
    await openTab(page, "Call Tree");
    await click(page, "Invert");
    await eventually(() => firstNames("Call Tree"), expected("calltree", "calltree", "--off-cpu", "--invert"));
    await openTab(page, "Cores");
    await page.locator(".flag select").selectOption("name");
    await eventually(() => firstNames("Legend"), expected("cores", "groups", "--by", "name"));
  },
);

pageTest(
  "Why asks for a thread, and then names the cause",
  `${onPaper.address}#view=why&start=450000000&end=700000000`,
  async (page) => {
    await row(page, "Threads", "late").click();
    await eventually(() => textOf(page, ".causes ul"), /late\s*waiting for a core, 30.0 ms/);
    assert.match(await textOf(page, ".findings p"), /late/);
    await click(page, "Another Thread");
    await row(page, "Threads", "hopper").waitFor();
  },
);

pageTest(
  "SQL runs, is cancelled, tells of a mistake, and leads to a time",
  `${onPaper.address}#view=sql`,
  async (page) => {
    async function run(query) {
      await page.getByLabel("Query").fill(query);
      await page.keyboard.press("Control+Enter");
    }
    await run("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n");
    await click(page, "Cancel");
    await eventually(() => textOf(page, ".sql .hint"), "Cancelled.");
    await run("SELECT nothing_like_it FROM slices");
    await eventually(() => textOf(page, "[role=alert]"), /no such column: nothing_like_it/i);
    await run("SELECT start_ns, end_ns FROM slices ORDER BY end_ns - start_ns DESC LIMIT 1");
    await table(page, "Rows").getByRole("link").first().click();
    await eventually(() => textOf(page, ".range strong"), "0.5501-1.0001s");
    assert.equal(await currentTab(page), "Cores");
  },
  { mayFail: /status of 400/ },
);

const large = report("large.html", crowdedTrace(300, 400), "--max-size", "1M", "--zoom", "400-420ms");
pageTest(
  "a report of a large trace has detail in its zoom, and snaps to summaries elsewhere",
  large.href,
  async (page) => {
    assert.match(await textOf(page, ".report-notice"), /^This range has full detail/);
    await page.keyboard.press("w");
    await eventually(() => textOf(page, ".range strong"), "0.40333-0.41666s");
    await page.keyboard.press("0");
    await eventually(() => textOf(page, ".report-notice"), /ranges snap to its summaries/);
    await page.keyboard.press("w");
    await settled(page);
    const zoom = await textOf(page, ".range strong");
    assert.match(zoom, /^0\.[34]\d+-0\.[45]\d+s$/, "an eighth of the trace");
    await page.locator("#search").fill("t?");
    await eventually(async () => (await column(page, "Legend", "name")).every((name) => /^t\d$/.test(name)), true);
  },
);

// On other people's traces, every view comes up with no fault of the page's.
const corpus = join(root, "../shared/corpus/public");
for (const name of existsSync(corpus) && !process.env.TEST_BROWSER
  ? ["gpuvis-amdgpu.dat", "quipper-callgraph-3.8.data"]
  : [])
  pageTest(`every view of ${name}`, (await serve(join(corpus, name))).address, async (page) => {
    const titles = await page
      .locator(".top [role=tab]")
      .evaluateAll((all) => all.flatMap(({ title }) => title.split(": ").at(-1).split(", ")));
    for (const title of titles) {
      await openTab(page, title);
      assert.equal(await currentTab(page), title);
      const cutIds = await page
        .locator(".body .id > span")
        .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
      assert.equal(cutIds, 0, title);
    }
  });
