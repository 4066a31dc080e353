// What must hold of the Summary of each recording here.
import assert from "node:assert/strict";
import { json } from "../commands/run.js";
import { resultsOf } from "../guest/results.js";

export function summaryOf(topic, recording) {
  const guest = resultsOf(topic);
  guest.ran(recording);
  const trace = guest.path(`${recording}.dat`);
  const summary = json("summary", trace);
  return { ...summary, trace, path: summary.hot_path.map(({ name }) => name), said: summary.warnings.join("\n") };
}

export function assertWhole({ truncated_percent: truncated }) {
  assert.ok(truncated <= 1, `${truncated}% of the stacks are truncated`);
}

// `steps` must all be on the Hot Path, in this order.
export function assertPath({ path }, ...steps) {
  assert.deepEqual([...new Set(path.filter((name) => steps.includes(name)))], steps, path.join(" > "));
  assert.notEqual(path.at(-1), "[External Code]");
}

// A server under a steady load has no stall, contended lock, bottleneck or imbalance to report.
export function assertHealthy(topic) {
  for (const recording of ["default", "why"]) {
    const rules = summaryOf(topic, recording).insights.map(({ rule }) => rule);
    const alarms = ["stall", "lock_contention", "bottleneck", "imbalance", "serial_phase"];
    assert.deepEqual(
      rules.filter((rule) => alarms.includes(rule)),
      [],
      recording,
    );
  }
}
