// What only a real recording has: processes, samples beside switches, source lines and the stacks of waits.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fixture, json, root, scratch } from "../commands/run.js";
import { column, eventually, hoverShows, openSource, pageTest, report, serve, spot, textOf } from "./browser.js";
import { slicesOf } from "./traces.js";

const recording = fixture("server-free.dat");
const [examples, links] = [join(root, "examples"), join(scratch, "links")];
mkdirSync(links);
symlinkSync(join(examples, "server.c"), join(links, "server.c"));
const [{ address }, linked] = await Promise.all([examples, links].map((dir) => serve(recording, "--source-dir", dir)));
const locked = fixture("format-v1-why.dat");
const bothAtMark = [recording, fixture("server-pinned.dat"), "--zoom", "mark:rush"];
const [withLocks, marked] = await Promise.all([serve(locked), serve(...bothAtMark)]);

const { functions } = json("functions", recording, "--sort", "exclusive_samples");
const busiest = functions.find(({ module }) => module === "server").name;

const slices = slicesOf(recording);
const run = slices.find(({ name }) => name === "compactor");
pageTest(
  "hovering names the process, and the hottest function of that slice",
  `${address}#start=${run.start_ns}&end=${run.end_ns}`,
  async (page) => {
    await hoverShows(page, new RegExp(`^compactor[^]*Process\\s+server \\(${run.pid}\\)`), 0.5, Number(run.core));
    const there = json("functions", recording, "--thread", run.tid, "--zoom", `${run.start_ns}ns-${run.end_ns}ns`);
    const most = Math.max(...there.functions.map((each) => each.exclusive_samples));
    const [, named] = (await textOf(page, ".tooltip")).match(/Hottest function\s+(.*)/);
    assert.equal(there.functions.find(({ name }) => name === named).exclusive_samples, most);
  },
);

const sleeps = slices.filter(({ name, end_state: state }) => name === "worker-3" && state === "sleeping");
const asleepAt = Number(sleeps.sort((a, b) => a.end_ns - b.end_ns)[sleeps.length >> 1].end_ns);
pageTest(
  "a click on a wait shows where the thread blocked",
  `${address}#view=threads&search=worker-3&start=${asleepAt - 4000}&end=${asleepAt + 4000}`,
  async (page) => {
    await page.mouse.click(...(await spot(page, 0.55, 0)));
    await eventually(() => textOf(page, ".details"), /Thread\s+worker-3[^]*Blocked at[^]*schedule[^]*serve_shard/);
  },
);

const [longest] = json("blocks", locked, "--reason", "lock").blocks;
pageTest(
  "a click on a wait for a lock shows where its holder let go",
  `${withLocks.address}#view=threads&search=waiter&start=${longest.start_ns}&end=${longest.start_ns + longest.time_ns}`,
  async (page) => {
    await page.mouse.click(...(await spot(page, 0.5, 0)));
    await eventually(
      () => textOf(page, ".details"),
      /Woken by\s+holder[^]*\stake lockers\.c[^]*Woken from[^]*\sgive lockers\.c/,
    );
  },
);

for (const [where, home] of [
  ["viewer", marked.address],
  ["report", report("marked.html", ...bothAtMark).href],
])
  pageTest(`in the ${where}, two traces are compared each at its own mark`, home, async (page) => {
    assert.equal(await textOf(page, ".verdict h2"), json("compare", ...bothAtMark).explanation.split("\n")[0]);
  });

pageTest("a double click opens the source, with its hot lines lit", `${address}#view=functions`, async (page) => {
  await openSource(page, busiest);
  const { lines } = json("source", recording, busiest, "--source-dir", examples);
  const hot = lines.filter((line) => line.inclusive_samples);
  const texts = readFileSync(join(examples, "server.c"), "utf8").split("\n");
  assert.ok(hot.length);
  await eventually(
    () => page.locator(".hot [data-key=text]").allTextContents(),
    hot.map(({ line }) => texts[line - 1]),
  );
});

pageTest("a link does not lead out of the source folders", `${linked.address}#view=functions`, async (page) => {
  await openSource(page, busiest);
  await eventually(() => textOf(page, ".warnings"), /cannot read .* --source-dir/);
  assert.deepEqual(new Set(await column(page, "Source", "text")), new Set(["–"]));
});
