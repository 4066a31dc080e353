// What a query in SQL costs, beside the legend of the same trace.
import assert from "node:assert/strict";
import { beside, ccviz, duration, firstRead, printHeading, printRow, race, run } from "./measure.js";
import { MACHINES, simulated } from "./traces.js";

const GROUPED = "SELECT core, count(*) AS slices, sum(duration_ns) FROM slices GROUP BY core";
const NARROW = "SELECT count(*) FROM slices WHERE end_ns > 50000000 AND start_ns < 51000000";

export function sql() {
  printHeading(
    "SQL, beside `cores`",
    "events",
    "slices",
    "GROUP BY over all slices, first read",
    "the same again",
    "a query on 1 ms",
  );
  for (const events of [1e6, 1e7]) {
    const { name } = simulated("dat", MACHINES[0], events);
    const ask = (/** @type {string} */ query) => [ccviz, "sql", name, query, "--format", "json"];
    const slices = JSON.parse(run(ask(GROUPED))).rows.reduce((sum, row) => sum + row.slices, 0);
    assert.ok(JSON.parse(run(ask(NARROW))).rows[0]["count(*)"] > 0);
    const cores = [ccviz, "cores", name, "--format", "json"];
    const [firstLegend, firstGrouped] = race(firstRead(cores), firstRead(ask(GROUPED)));
    const [legend, grouped, narrow] = race(cores, ask(GROUPED), ask(NARROW));
    printRow(
      events.toLocaleString("en"),
      slices.toLocaleString("en"),
      `${duration(firstGrouped)}: ${beside(firstGrouped, firstLegend)}`,
      `${duration(grouped)}: ${beside(grouped, legend)}`,
      duration(narrow),
    );
  }
}
