// Traces that are hard on a page: very many threads, hostile names, gaps. And a server that goes away.
import assert from "node:assert/strict";
import { once } from "node:events";
import {
  click,
  colorAt,
  column,
  eventually,
  hoverShows,
  inAddress,
  openTab,
  pageTest,
  report,
  row,
  serve,
  settled,
  spot,
  table,
  textOf,
} from "./browser.js";
import { crowdedTrace, gappedTrace, hostileNames, hostileTrace } from "./traces.js";

const [crowdedFile, hostileFile] = [crowdedTrace(10_000, 6), hostileTrace()];
const [crowded, hostile, gapped] = await Promise.all([serve(crowdedFile), serve(hostileFile), serve(gappedTrace())]);

pageTest("of 10,000 rows and 128 lanes, only those in sight are asked for", crowded.address, async (page) => {
  const answers = [];
  page.on("response", (response) => response.url().includes("/api/") && answers.push(response.json()));
  assert.equal(await table(page, "Legend").getAttribute("aria-rowcount"), "10000");
  await row(page, "Legend", "t0").click();
  await page.keyboard.press("End");
  await row(page, "Legend", "t9999").click({ modifiers: ["Shift"] });
  await eventually(() => textOf(page, ".toolbar .active"), "10,000 threads");
  assert.equal(inAddress(page, "threads"), "5-10004");
  assert.ok((await column(page, "Legend", "name")).length < 100);

  assert.match(await textOf(page, ".lanes-below"), /^↓ \d+ more$/);
  await page.mouse.move(...(await spot(page, 0.5, 3)));
  await page.mouse.wheel(0, 5000);
  await eventually(() => textOf(page, ".lanes-below"), "");
  const charts = async () => (await Promise.all(answers)).filter(({ lanes }) => lanes);
  await eventually(async () => (await charts()).at(-1).lanes.at(-1).label, "core 127");
  assert.ok((await charts()).every(({ lanes }) => lanes.length < 64));
});

pageTest(
  "while a trace is read, the page and its title show how far that is",
  crowded.address,
  async (page) => {
    let finish;
    const reading = new Promise((resolve) => (finish = resolve));
    await page.route("**/api/trace", (route) => reading.then(() => route.continue()));
    await page.route("**/api/progress", (route) =>
      route.fulfill({ json: { doing: "reading the trace", percent: 42 } }),
    );
    await page.reload({ waitUntil: "commit" });
    await eventually(() => textOf(page, "[role=status] p"), "Reading the trace: 42%");
    assert.match(await page.title(), /42%/);
    finish();
    await settled(page);
  },
  { screen: {} },
);

async function namesStayText(page) {
  assert.deepEqual(await column(page, "Legend", "name"), hostileNames);
  assert.match(await textOf(page, ".trace"), /<i>hostile\.txt/);
  await hoverShows(page, /^<img src=x onerror=alert\(1\)>/, 0.5, 0);
  await openTab(page, "Threads");
  await settled(page);
  await page.mouse.click(...(await spot(page, 0.5, 0)));
  await eventually(() => textOf(page, ".details"), /<img src=x onerror=alert\(1\)>/);
  assert.equal(await page.locator("img[src=x], b, i").count(), 0);
}

pageTest("hostile names stay text", hostile.address, namesStayText);
pageTest("hostile names stay text in a report", report("hostile.html", hostileFile).href, namesStayText);

pageTest(
  "a gap is hatched and warned of, and a server that is gone is said to be",
  gapped.address,
  async (page) => {
    assert.match(await textOf(page, ".warnings"), /gap/);
    assert.match(await textOf(page, ".key"), /Gap/);
    const [x, y] = await spot(page, 0.5, 0);
    assert.notDeepEqual(await colorAt(page, [x, y]), await colorAt(page, [x + 4, y]));
    await hoverShows(page, /^Gap: events are missing/, 0.5, 0);

    await page.setViewportSize({ width: 640, height: 480 });
    await openTab(page, "Path");
    const warnings = () => page.locator(".warnings li:visible").count();
    const count = await warnings();
    await click(page, "Fold");
    assert.equal(await warnings(), 1);
    await click(page, `Show all ${count}`);
    await table(page, "Path")
      .locator(".body [role=row]")
      .first()
      .hover({ position: { x: 300, y: 9 } });

    gapped.server.kill();
    await once(gapped.server, "exit");
    await page.keyboard.press("w");
    await eventually(() => textOf(page, "[role=alert]"), /The server does not answer/);
  },
  { mayFail: /ERR_CONNECTION/ },
);
