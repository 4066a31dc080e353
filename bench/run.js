// Runs the named parts of the benchmark. docs/performance.md has the method.
import { mkdirSync } from "node:fs";
import { cpus, release, totalmem } from "node:os";
import { events } from "./events.js";
import { folder, run } from "./measure.js";
import { dat, foreign, growth, indexed } from "./reading.js";
import { recording } from "./recording.js";
import { sql } from "./sql.js";
import { zoom } from "./zooming.js";

const parts = { dat, indexed, growth, foreign, zoom, events, sql, recording };

const asked = process.argv.slice(2);
if (!asked.length || asked.some((name) => !Object.hasOwn(parts, name))) {
  console.error(`usage: node bench/run.js PART...\nThe parts are ${Object.keys(parts).join(", ")}.`);
  process.exit(2);
}
mkdirSync(folder, { recursive: true });
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Linux ${release()}, ${run(["perf", "--version"]).trim()}`,
);
for (const name of asked) await parts[name]();
