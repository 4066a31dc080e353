// What the tests of faults share.
import assert from "node:assert/strict";
import { json } from "../commands/run.js";

export const legend = (trace, ...words) => json("cores", trace, ...words);
export const named = (view, name) => view.threads.filter((thread) => thread.name === name);

// Each of these threads of workloads/mishaps.c changes core exactly 20 times. Gives the legend.
export function assertHoppers(trace, ...names) {
  const view = legend(trace);
  const hoppers = view.threads.filter((thread) => thread.name.startsWith("hop-"));
  assert.deepEqual(
    hoppers.map((thread) => [thread.name, thread.cross_core_switches]).sort(),
    names.map((name) => [name, 20]).sort(),
  );
  return view;
}

export const lines = (text) => text.split("\n").filter(Boolean);
