// Takes the picture of the viewer that the manual shows.
import { join } from "node:path";
import { fixture, root } from "../commands/run.js";
import { hoverShows, pageTest, serve } from "./browser.js";
import { slicesOf } from "./traces.js";

const recording = fixture("server-free.dat");
const work = slicesOf(recording).filter(({ name }) => name.startsWith("worker"));
const first = Math.min(...work.map((slice) => slice.start_ns));
const [start, end] = [first + 0.6e9, first + 1.6e9].map((ns) => Math.round(ns / 1e8) * 1e8);
const shareOf = (slice) => (Number(slice.start_ns) + slice.duration_ns / 2 - start) / (end - start);
const hovered = work.find((slice) => slice.core < 4 && shareOf(slice) > 0.4 && shareOf(slice) < 0.75);

pageTest(
  "docs/images/viewer.png",
  `${(await serve(recording)).address}#start=${start}&end=${end}`,
  async (page) => {
    await hoverShows(page, /^worker/, shareOf(hovered), Number(hovered.core));
    await page.screenshot({ path: join(root, "docs/images/viewer.png") });
  },
  { screen: { viewport: { width: 1360, height: 800 }, deviceScaleFactor: 1.5 } },
);
