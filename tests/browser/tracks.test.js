// The chart's tracks by mouse and keys: their tooltips, the chooser, and following a wait to its waker.
import assert from "node:assert/strict";
import { trackTrace } from "../commands/track-traces.js";
import {
  click,
  dragAcross,
  eventually,
  hoverShows,
  inAddress,
  pageTest,
  serve,
  settled,
  shownRange,
  spot,
  textOf,
} from "./browser.js";

const { address } = await serve(trackTrace());
const byName = `${address}#view=threads&sort=name`; // ask, fetch, hog, relay

// A point in a row of marks, which stand just above the lanes.
async function onMark(page, share, row) {
  const [x, y] = await spot(page, share, -0.8);
  return [x, y - 8 - 7 - 16 * (1 - row)];
}

pageTest("each of two marks that overlap has its tooltip, and a click zooms to it", address, async (page) => {
  await page.mouse.move(...(await onMark(page, 0.3, 0)));
  await eventually(() => textOf(page, ".tooltip"), /^request\s+Thread\s+ask \(101\)\s+Length\s+83.0 ms/);
  await page.mouse.move(...(await onMark(page, 0.3, 1)));
  await eventually(() => textOf(page, ".tooltip"), /^download\s+Thread\s+fetch/);
  await page.mouse.click(...(await onMark(page, 0.3, 1)));
  await eventually(async () => (await shownRange(page)).map((ms) => Math.round(ms / 5) * 5), [10, 65]);
});

pageTest("an interrupt within a slice names itself", address, async (page) => {
  await hoverShows(page, /^Interrupts within.*\s+eth0/, 0.325, 2);
  await hoverShows(page, /^fetch[^]*End\s+0.065s\s+Core\s+2/, 0.5, 2);
});

pageTest("the chooser adds a track, and the address keeps it", address, async (page) => {
  await click(page, "Tracks");
  await page.getByLabel("Frequency of each core").check();
  await page.getByLabel("Interrupts").uncheck();
  await page.keyboard.press("Escape");
  assert.equal(inAddress(page, "tracks"), "frequency,-interrupts");
  await page.reload();
  await settled(page);
  await hoverShows(page, /^frequency\s+Mean\s+2.00 GHz/, 0.7, 0.35);
  assert.doesNotMatch(await textOf(page, ".key"), /interrupt/);
});

pageTest(
  "lanes with tracks below them scroll to the last, under the same header",
  `${address}#tracks=all`,
  async (page) => {
    const scroller = page.locator(".timeline .scroller");
    const box = await scroller.boundingBox();
    await eventually(async () => {
      await scroller.evaluate((element) => (element.scrollTop = element.scrollHeight));
      await page.mouse.move(box.x + box.width / 2, box.y + box.height - 8);
      return textOf(page, ".tooltip");
    }, /^run queue/);
    assert.ok(await scroller.evaluate((element) => element.scrollTop));
    await hoverShows(page, /^CPU utilization/, 0.5);
  },
  { screen: { viewport: { width: 1156, height: 600 } } },
);

pageTest("Escape cancels a drag", address, async (page) => {
  await dragAcross(page, await spot(page, 0.2, 0), await spot(page, 0.6, 0), () => page.keyboard.press("Escape"));
  await settled(page);
  assert.deepEqual([await shownRange(page), await page.locator(".range-band").isHidden()], [[0, 100], true]);
});

pageTest("a click on a wait draws an arrow from its waker, and a click on that follows it", byName, async (page) => {
  const details = () => textOf(page, ".details");
  await page.mouse.click(...(await spot(page, 0.5, 0)));
  await eventually(details, /Reason\s+lock[^]*Woken by\s+relay \(102\)[^]*behind\s+hog 5.00 ms on core 0/);
  await settled(page);
  await hoverShows(page, /^Go to the waker, relay/, 0.8, 2);
  await page.mouse.click(...(await spot(page, 0.8, 2)));
  await eventually(details, /Thread\s+relay[^]*Length\s+50.0 ms[^]*Woken by\s+fetch/);
  await click(page, "Go to the waker, fetch");
  await eventually(details, /^Running\s+Thread\s+fetch/);
  await page.goBack();
  await eventually(details, /Thread\s+relay/);
});

pageTest("a waker that the search hides gets a lane", `${byName}&search=101`, async (page) => {
  await page.mouse.click(...(await spot(page, 0.5, 0)));
  await eventually(() => textOf(page, ".details"), /Woken by\s+relay/);
  await hoverShows(page, /Thread\s+relay/, 0.7, 1);
});
