// The page gives no false answer, acts on the right node, stays legible, and keeps its state.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { program } from "../commands/run.js";
import {
  click,
  column,
  currentTab,
  dragAcross,
  eventually,
  hoverShows,
  inAddress,
  openTab,
  pageTest,
  pickedNames,
  row,
  serve,
  settled,
  spot,
  table,
  textOf,
  whileStopped,
} from "./browser.js";
import { manyRootsTrace, namedTrace, paperTrace, sampledTrace, treeTrace } from "./traces.js";

const paper = paperTrace();
const [roots, tree, sampled, filtered, named] = await Promise.all([
  serve(manyRootsTrace()),
  serve(treeTrace()),
  serve(sampledTrace()),
  serve(paper, "--thread", "*e*r*"),
  serve(namedTrace()),
]);

const search = (page, text) => page.locator("#search").fill(text);
const selectedPlace = (page) =>
  page.locator("[role=row][aria-selected=true] [data-key=total_cpu_percent]").allTextContents();

async function choose(page, label, name, item) {
  await row(page, label, name).click({ button: "right" });
  await click(page, item, "menuitem");
}

pageTest(
  "merged roots are one narrow frame, and a trace with no switches says what it lacks",
  `${roots.address}#view=flame`,
  async (page) => {
    const widths = await page
      .locator(".frame")
      .evaluateAll((all) => all.map(({ style }) => Math.round(parseFloat(style.width))));
    assert.deepEqual(widths.slice(-3), [96, 96, 4]);
    await openTab(page, "Summary");
    assert.match(await textOf(page, ".summary"), /no context switches, so Cores and Waits have nothing to show/);
    await openTab(page, "Threads");
    await eventually(() => textOf(page, "main"), /^This trace has no scheduler events[^\n]*$/);
    await openTab(page, "SQL");
    await click(page, "Run");
    await eventually(async () => (await column(page, "Rows", "samples")).slice(0, 2), ["9000", "1"]);
  },
);

pageTest("the filter is named, and the copied command prints what the page shows", filtered.address, async (page) => {
  assert.equal(await textOf(page, ".filter span"), "--thread '*e*r*'");
  await dragAcross(page, await spot(page, 0.2137, 0), await spot(page, 0.6591, 2));
  await page.keyboard.press("w");
  await click(page, "Thread Name");
  await settled(page);
  const [start, end] = (await textOf(page, ".range strong"))
    .match(/[\d.]+/g)
    .map((seconds) => String(Math.round(seconds * 1e9)));
  assert.deepEqual([inAddress(page, "start"), inAddress(page, "end")], [start, end]);
  await click(page, "Copy as command");
  await eventually(
    () => textOf(page, ".command-line code"),
    /^ccviz cores \S*paper.txt --zoom \S+ --thread '\*e\*r\*' --sort name:asc$/,
  );
  const line = (await textOf(page, ".command-line code")).replace("ccviz", '"$0"');
  const { threads } = JSON.parse(execFileSync("sh", ["-c", `${line} --format json`, program]));
  assert.deepEqual(
    await column(page, "Legend", "total_switches"),
    threads.map((thread) => String(thread.total_switches)),
  );
});

pageTest("a picked thread gets a row, a search goes by name, and a time is a link", filtered.address, async (page) => {
  await page.mouse.click(...(await spot(page, 0.85, 3)));
  await eventually(() => pickedNames(page), ["late"]);
  await openTab(page, "Threads");
  await search(page, "pinned"); // which woke `late`
  await eventually(() => column(page, "Threads", "name"), []);
  assert.match(await textOf(page, ".absent"), /A picked thread has no row: it does not match/);
  await search(page, "late");
  await eventually(() => column(page, "Threads", "name"), ["late"]);
  await table(page, "Threads")
    .getByRole("link", { name: /^0\.67/ })
    .click();
  await eventually(() => textOf(page, ".range strong"), "0.66250-0.70750s");
  const [name, frame] = await Promise.all(
    [row(page, "Threads", "late"), table(page, "Threads")].map((each) => each.boundingBox()),
  );
  assert.ok(name.x >= frame.x, "the name stays put while the rest scrolls");
});

pageTest("a search says what it hides", `${sampled.address}#view=calltree`, async (page) => {
  await search(page, "memcpy");
  await eventually(() => textOf(page, ".hidden-matches"), /Just My Code hides 1 function that matches/);
  await click(page, "Show Them");
  await eventually(async () => (await column(page, "Call Tree", "name")).at(-1), "memcpy");
  await openTab(page, "Caller/Callee");
  await search(page, "nothing");
  await eventually(() => textOf(page, ".callers .panel:first-child .notice"), "None of them matches the search.");
});

pageTest("actions go to the right node", `${tree.address}#view=summary`, async (page) => {
  await search(page, "rare");
  await eventually(() => column(page, "Top functions", "name"), ["rare"]);
  await search(page, "leaf");
  await choose(page, "Top functions", "leaf", "View in Call Tree");
  await eventually(() => selectedPlace(page), ["20.39%"]);

  await page.getByRole("row", { name: "first" }).locator(".twisty").click();
  await page
    .getByRole("row", { name: /leaf 1\.02%/ })
    .locator("[data-key=name]")
    .click();
  await page.keyboard.press("Enter");
  await eventually(() => currentTab(page), "Source");
  await page.goBack();
  await eventually(() => selectedPlace(page), ["1.02%"]);

  await page.getByRole("row", { name: "first" }).locator(".twisty").click();
  await eventually(() => page.getByRole("button", { name: "Set Root", exact: true }).isDisabled(), true);

  await openTab(page, "Functions");
  await search(page, "bottom");
  await choose(page, "Functions", "bottom", "View in Flame Graph");
  const [frame, holder] = [page.locator(".frame.selected"), page.locator(".flame-holder")];
  await eventually(async () => {
    const [inner, outer] = [await frame.boundingBox(), await holder.boundingBox()];
    return inner.width > 0.9 * outer.width && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
  }, true);
});

pageTest("of two choices that await answers, the later holds", `${tree.address}#view=functions`, async (page) => {
  await whileStopped(page, tree.server, async () => {
    await choose(page, "Functions", "other", "View in Call Tree");
    await choose(page, "Functions", "second", "View in Flame Graph");
  });
  assert.deepEqual([await currentTab(page), await textOf(page, ".details h3")], ["Flame Graph", "second"]);
});

pageTest("a name that is cut has a tooltip", `${tree.address}#view=functions&search=long_name_59`, async (page) => {
  const name = "a_function_with_a_long_name_59";
  const { x, y, width } = await table(page, "Functions").locator(".head [data-key=name]").boundingBox();
  await dragAcross(page, [x + width - 3, y + 9], [x + 90, y + 9]);
  await row(page, "Functions", name).hover();
  await eventually(() => page.getByTitle(name).count(), 1);
});

pageTest("a lane's name has a tooltip", `${named.address}#view=threads&sort=name:asc`, (page) =>
  hoverShows(page, /^Alpha · 4194299/, -0.1, 0),
);

pageTest(
  "columns, branches, widths, orders and Forward last; the theme is no step",
  `${tree.address}#view=calltree`,
  async (page) => {
    const head = table(page, "Call Tree").locator(".head [data-key=self_cpu_percent]");
    const titles = () => table(page, "Call Tree").getByRole("columnheader").allTextContents();
    const usual = await titles();
    const { x, y, width } = await head.boundingBox();
    await dragAcross(page, [x + width - 3, y + 9], [x + width + 47, y + 9]);
    await page.getByRole("row", { name: "third" }).locator(".twisty").click();
    await click(page, "Columns");
    await click(page, "Module Name", "checkbox");
    await page.keyboard.press("Escape");
    await click(page, "Function Name");
    await openTab(page, "Functions");
    await openTab(page, "Call Tree");
    await row(page, "Call Tree", "busy0").click();
    await row(page, "Call Tree", "busy1").click();
    await page.keyboard.press("t");
    await page.goBack();
    await eventually(() => textOf(page, ".details h3"), "busy0");
    const names = await column(page, "Call Tree", "name");

    await page.reload();
    await settled(page);
    assert.equal(inAddress(page, "sort"), "name:asc");
    assert.deepEqual(await column(page, "Call Tree", "name"), names);
    assert.deepEqual(await titles(), [...usual, "Module Name"]);
    assert.ok(Math.abs((await head.boundingBox()).width - width - 50) < 2);
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    await page.keyboard.press("]");
    await eventually(() => textOf(page, ".details h3"), "busy1");
  },
);

pageTest("names sort in any case, and nothing is cut in a narrow window", named.address, async (page) => {
  await click(page, "Thread Name");
  await eventually(() => column(page, "Legend", "name"), ["Alpha", "beta", "worker-9", "Worker-10", "zebra"]);
  for (const width of [640, 1024]) {
    await page.setViewportSize({ width, height: 800 });
    await settled(page);
    const cut = await page
      .locator(
        "[role=tab], .top button, .toolbar button, .panel > header button, .trace strong, [role=gridcell] > span",
      )
      .evaluateAll((all) =>
        all
          .filter(
            (each) =>
              each.scrollWidth > each.clientWidth ||
              (!each.closest(".table") && each.getBoundingClientRect().right > innerWidth),
          )
          .map((each) => each.textContent),
      );
    assert.deepEqual(cut, []);
  }
});

pageTest("an empty column waits in the chooser", named.address, async (page) => {
  assert.deepEqual(await column(page, "Legend", "migrations"), []);
  await click(page, "Columns");
  await click(page, "Migrations", "checkbox");
  assert.deepEqual(await column(page, "Legend", "migrations"), Array(5).fill("–"));
});

pageTest("a narrow table cuts its names before it hides a figure", `${tree.address}#view=functions`, async (page) => {
  await page.setViewportSize({ width: 640, height: 800 });
  await search(page, "long_name");
  await settled(page);
  await eventually(() => table(page, "Functions").evaluate((each) => each.scrollWidth - each.clientWidth), 0);
});
