// The Cores and Threads Views, by mouse and keys, on a trace worked out on paper.
import assert from "node:assert/strict";
import { json, output } from "../commands/run.js";
import {
  click,
  colorAt,
  column,
  currentTab,
  dragAcross,
  eventually,
  hoverShows,
  inAddress,
  isFirefox,
  openTab,
  pageTest,
  pickedNames,
  report,
  row,
  saved,
  serve,
  settled,
  shownRange,
  spot,
  swatchOf,
  table,
  textOf,
} from "./browser.js";
import { paperTopology, paperTrace } from "./traces.js";

const trace = paperTrace();
const [{ address, server }, placed] = await Promise.all([serve(trace), serve(trace, "--topology", paperTopology())]);
const zoomed = `${address}#start=400000000&end=600000000`;

const names = (page) => column(page, "Legend", "name");
const rangeIs = (page, ...range) => eventually(() => shownRange(page), range);

async function sortsByAnyHeader(page) {
  assert.deepEqual(await names(page), ["hopper", "early", "pinned", "late"]);
  assert.deepEqual(await column(page, "Legend", "cross_core_percent"), ["90.00%", "50.00%", "0.00%", "0.00%"]);
  await click(page, "Total Context Switches");
  await eventually(() => column(page, "Legend", "total_switches"), ["20", "10", "2", "2"]);
  await click(page, "Thread Name");
  await eventually(() => names(page), ["early", "hopper", "late", "pinned"]);
  await click(page, "Thread Name");
  await eventually(() => names(page), ["pinned", "late", "hopper", "early"]);
}

pageTest("the legend is sorted by cross-core switches, and any header sorts it", address, sortsByAnyHeader);

const reported = report("paper.html", trace).href;
pageTest("a report sorts, searches, zooms and picks", reported, async (page) => {
  await sortsByAnyHeader(page);
  await hoverShows(page, /^hopper\s+TID\s+101\s+Slice\s+60.0 ms/, 0.33, 1);
  await dragAcross(page, await spot(page, 0.28, 0), await spot(page, 0.65, 2));
  await eventually(() => names(page), ["pinned", "late", "hopper"]);
  await page.keyboard.press("/");
  await page.keyboard.type("*ATE");
  await eventually(() => names(page), ["late"]);
  await row(page, "Legend", "late").click();
  await page.keyboard.press("d");
  await page.keyboard.press("d");
  await rangeIs(page, 391, 761);
  await openTab(page, "Threads");
  await page.mouse.click(...(await spot(page, 0.8, 0)));
  await eventually(() => textOf(page, ".details"), /Length\s+30.0 ms[^]*Woken by\s+pinned \(102\)/);
});

pageTest("hovering names the thread, where it came from and why it left", address, async (page) => {
  await hoverShows(
    page,
    /^hopper\s+TID\s+101\s+Slice\s+60.0 ms\s+Start\s+0.3s\s+End\s+0.36s\s+Core\s+1\s+Came from\s+core 0\s+Why it left\s+it went to sleep/,
    0.33,
    1,
  );
  await hoverShows(page, /^Idle\s+Length\s+140.0 ms/, 0.38, 1);
  await page.mouse.move(5, 5);
  await eventually(() => textOf(page, ".tooltip"), "");
});

pageTest("a drag zooms on release, and the legend is then that of ccviz cores --zoom", address, async (page) => {
  await dragAcross(page, await spot(page, 0.28, 0), await spot(page, 0.65, 2), async () => {
    assert.equal(await textOf(page, ".range-band"), "370 ms");
    assert.deepEqual(await shownRange(page), [0, 1001]);
  });
  await rangeIs(page, 280, 650);
  await settled(page);
  assert.deepEqual(await names(page), ["hopper", "pinned", "late"]);
  const { threads } = json("cores", trace, "--zoom", `${inAddress(page, "start")}ns-${inAddress(page, "end")}ns`);
  for (const key of ["name", "tid", "cross_core_switches", "total_switches"])
    assert.deepEqual(
      await column(page, "Legend", key),
      threads.map((thread) => String(thread[key])),
    );

  await click(page, "Back");
  await rangeIs(page, 0, 1001);
  await click(page, "Forward");
  await rangeIs(page, 280, 650);
  await click(page, "Reset zoom");
  await eventually(() => names(page), ["hopper", "early", "pinned", "late"]);
});

pageTest("the slider zooms about the centre, and Ctrl+wheel about the pointer", address, async (page) => {
  const slider = await page.getByRole("slider").boundingBox();
  await page.mouse.click(slider.x + slider.width / 4, slider.y + slider.height / 2);
  await eventually(async () => (await shownRange(page))[0] > 400, true);
  const [start, end] = await shownRange(page);
  assert.ok(Math.abs(start + end - 1000) <= 1);

  await page.keyboard.press("0");
  await rangeIs(page, 0, 1001);
  await page.mouse.move(...(await spot(page, 0.2, 1)));
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -240);
  await rangeIs(page, 100, 600);
});

pageTest("it pans by Shift+drag, the scroll bar and keys", zoomed, async (page) => {
  await page.keyboard.down("Shift");
  await dragAcross(page, await spot(page, 0.75, 0), await spot(page, 0.25, 0));
  await page.keyboard.up("Shift");
  await rangeIs(page, 500, 700);
  await eventually(() => names(page), ["hopper", "pinned"]);

  const thumb = await page.locator(".thumb").boundingBox();
  await dragAcross(page, [thumb.x + 20, thumb.y + 7], [thumb.x + 20 - thumb.width, thumb.y + 7]);
  await rangeIs(page, 300, 500);
  for (const [key, ...range] of [
    ["d", 330, 530],
    ["ArrowLeft", 300, 500],
    ["s", 250, 550],
    ["w", 300, 500],
  ]) {
    await page.keyboard.press(key);
    await rangeIs(page, ...range);
  }
});

pageTest("picking rows shows only those threads, with lines along their hops", address, async (page) => {
  const [onHopper, onPinned] = [await spot(page, 0.01, 0), await spot(page, 0.025, 2)];
  const onHop = [onHopper[0] + 70, (await spot(page, 0, 0.2))[1]]; // half-way from core 0 at 60 ms to core 1 at 100 ms
  const [hopperColor, pinnedColor] = [
    await swatchOf(page, "Legend", "hopper"),
    await swatchOf(page, "Legend", "pinned"),
  ];
  const withNoHop = await colorAt(page, [onHop[0], onHop[1] - 2]);
  assert.deepEqual(await colorAt(page, onPinned), pinnedColor);

  await row(page, "Legend", "hopper").click();
  await settled(page);
  assert.deepEqual(await colorAt(page, onHopper), hopperColor);
  assert.notDeepEqual(await colorAt(page, onPinned), pinnedColor);
  assert.notDeepEqual(await colorAt(page, [onHop[0] - 2, onHop[1] - 4]), withNoHop);

  await row(page, "Legend", "pinned").click({ modifiers: ["Control"] });
  await eventually(() => pickedNames(page), ["hopper", "pinned"]);
  await row(page, "Legend", "early").click();
  await row(page, "Legend", "late").click({ modifiers: ["Shift"] });
  await eventually(() => pickedNames(page), ["early", "pinned", "late"]);
  await page.keyboard.press("Escape");
  await eventually(() => colorAt(page, onHopper), hopperColor);
  await settled(page);

  await page.mouse.click(...onPinned);
  await eventually(() => pickedNames(page), ["pinned"]);
});

pageTest("the matrix and residency are a click away, and distances say what they lack", address, async (page) => {
  await click(page, "Core to Core");
  await eventually(() => column(page, "Core to core", "to.1"), ["5", "0", "0", "1"]);
  await click(page, "Residency");
  await eventually(
    async () =>
      (await table(page, "Residency").getByRole("row", { name: "hopper" }).locator(".heat").allTextContents()).map(
        parseFloat,
      ),
    [50, 50, 0, 0],
  );
  await click(page, "Distance");
  await eventually(() => textOf(page, "[role=alert]"), /--topology FILE/);
});

pageTest("with a topology, the distance columns are a click away", placed.address, async (page) => {
  await click(page, "Distance");
  await eventually(() => column(page, "Legend", "distance.smt"), ["9", "0", "0", "0"]);
  assert.deepEqual(await column(page, "Legend", "distance.remote"), ["0", "1", "0", "0"]);
  await hoverShows(page, /Came from\s+core 3, another socket/, 0.24, 1);
});

pageTest("the Threads View's lanes follow its order and the search", `${address}#view=threads`, async (page) => {
  await click(page, "Thread Name");
  await hoverShows(page, /^Running\s+Thread\s+early/, 0.05, 0);
  await page.keyboard.press("/");
  await page.keyboard.type("hop");
  await hoverShows(page, /Thread\s+hopper/, 0.05, 0);
});

pageTest(
  "the Threads View keeps the zoom and the picks, and a wait names its waker",
  `${address}#start=600000000&end=800000000`,
  async (page) => {
    await row(page, "Legend", "late").click();
    await openTab(page, "Threads");
    await settled(page);
    assert.deepEqual([await shownRange(page), await pickedNames(page)], [[600, 800], ["late"]]);
    const bottomEdge = async () => colorAt(page, await spot(page, 0.43, 0.1));
    const plain = await bottomEdge();
    await page.mouse.click(...(await spot(page, 0.43, 0)));
    await eventually(() => textOf(page, ".details"), /Length\s+30.0 ms\s+Start\s+0.67s[^]*Woken by\s+pinned \(102\)/);
    await settled(page);
    assert.notDeepEqual(await bottomEdge(), plain, "the wait is outlined");
  },
);

pageTest("the address holds the view's state", zoomed, async (page) => {
  await row(page, "Legend", "pinned").click();
  await click(page, "Thread Name");
  await page.keyboard.press("t");
  await page.reload();
  await settled(page);
  await eventually(() => names(page), ["hopper", "late", "pinned"]);
  assert.deepEqual([await shownRange(page), await pickedNames(page)], [[400, 600], ["pinned"]]);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});

async function savesAsTheCommandLine(page) {
  const withoutColors = (csv) => String(csv).replace(/^(color|#\w+),/gm, "");
  assert.equal(
    withoutColors(await saved(page, "CSV", "cores")),
    withoutColors(output("cores", trace, "--zoom", "400-600ms", "--format", "csv")),
  );
  const [svg, png] = [String(await saved(page, "SVG", "cores")), await saved(page, "PNG", "cores")];
  assert.match(svg, /<svg[^]*>hopper</);
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.equal(png.readUInt32BE(16), 2 * svg.match(/width="(\d+)"/)[1]);
}

pageTest("a view is saved as the command line writes it", zoomed, savesAsTheCommandLine);
pageTest("a report saves the same", reported + new URL(zoomed).hash, savesAsTheCommandLine);

pageTest("keys alone list themselves, search, pick and change views", address, async (page) => {
  await page.keyboard.press("?");
  assert.match(await textOf(page, "dialog"), /Zoom in/);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("/");
  await page.keyboard.type("la");
  await eventually(() => names(page), ["late"]);
  await page.keyboard.type("nd");
  await eventually(() => textOf(page, ".table .notice"), /No thread's name or id matches/);
  await page.keyboard.press("Escape");
  await eventually(async () => (await names(page)).length, 4);
  await table(page, "Legend").focus();
  for (const key of ["ArrowDown", "ArrowDown", "Space", "Shift+ArrowDown"]) await page.keyboard.press(key);
  await eventually(() => pickedNames(page), ["early", "pinned"]);
  await page.keyboard.press("3");
  await eventually(() => currentTab(page), "Threads");
});

pageTest("a slow answer is said to be loading, and a view with no data says why", address, async (page) => {
  const chart = page.locator(".timeline");
  const overlay = () => chart.evaluate((element) => getComputedStyle(element, "::after").content);
  server.kill("SIGSTOP");
  try {
    await page.keyboard.press("w");
    await rangeIs(page, 167, 833);
    await eventually(overlay, '"Loading…"');
  } finally {
    server.kill("SIGCONT");
  }
  await eventually(overlay, "none");
  await openTab(page, "Functions");
  await eventually(() => textOf(page, "[role=alert]"), /no .*samples/);
});

pageTest(
  "it follows the system's theme, and paints every pixel of a dense screen",
  address,
  async (page) => {
    // Firefox's driver cannot set the system's theme.
    if (!isFirefox) assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.width / canvas.clientWidth), 2);
    assert.deepEqual(await colorAt(page, await spot(page, 0.01, 0)), await swatchOf(page, "Legend", "hopper"));
  },
  { screen: { colorScheme: "dark", deviceScaleFactor: 2 } },
);
