// Work that is spread over threads gives one result for any number of them: the simulation's own count.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { output, program, scratch, tool } from "../commands/run.js";

const generate = (generator, ...words) => tool(join(process.env.GENERATORS, generator), words.map(String)).stdout;

// The standard output, and the file that it wrote, which must not depend on the number of jobs.
function sameForAnyJobs(words, written) {
  const [alone, together] = ["1", "6"].map((jobs) => {
    const { status, stdout, stderr } = tool(program, words, { env: { ...process.env, CCVIZ_JOBS: jobs } });
    assert.equal(status, 0, stderr);
    return stdout + (written ? readFileSync(join(scratch, written), "latin1") : "");
  });
  assert.ok(alone === together, `${words.join(" ")} differs`);
  return alone;
}

function assertLegend(trace, expected) {
  const { threads } = JSON.parse(sameForAnyJobs(["cores", trace, "--format", "json"]));
  const rows = threads
    .filter((row) => row.total_switches)
    .map((row) => `${row.tid} ${row.cross_core_switches} ${row.total_switches} ${row.migrations}`);
  assert.deepEqual(rows.sort(), expected.trim().split("\n").sort());
}

for (const generator of ["dat", "text", "perf_sched"]) {
  test(`the legend of a simulated server, as ${generator}`, () =>
    assertLegend(generator, generate(generator, 12, 1500, 80_000, generator)));
}

test("the legend of a trace.dat in compressed chunks", () => {
  const expected = generate("dat", 4, 50, 150_000, "plain.dat");
  output("export", "plain.dat", "--to", "dat", "-o", "packed.dat");
  assertLegend("packed.dat", expected);
});

test("the views that scan slices", () => {
  generate("dat", 6, 40, 200_000, "views.dat");
  sameForAnyJobs(["cores", "views.dat", "--core", "1-4", "-o", "cores.svg"], "cores.svg");
  sameForAnyJobs(["threads", "views.dat", "-o", "threads.svg"], "threads.svg");
  for (const view of ["blocks", "locks"]) sameForAnyJobs([view, "views.dat", "--format", "json"]);
  sameForAnyJobs(["report", "views.dat", "--zoom=-0.1s", "-o", "report.html"], "report.html");
});

test("the functions of a perf.data", () => {
  generate("perf_samples", program, 30_000, "samples.data");
  assert.equal(JSON.parse(sameForAnyJobs(["functions", "samples.data", "--format", "json"])).total_samples, 30_000);
});
