// Makes the benchmark's traces, and checks ccviz's answers against the simulation's own counts.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { build, ccviz, folder, run } from "./measure.js";

/** @typedef {{cores: number, threads: number, label: string}} Machine */
/** @typedef {{name: string, events: number, switches: number, megabytes: number, span_ns: number}} Trace */

/** @type {Machine[]} */
export const MACHINES = [
  { cores: 8, threads: 100, label: "8 cores, 100 threads" },
  { cores: 8, threads: 20000, label: "8 cores, 20,000 threads" },
  { cores: 128, threads: 100, label: "128 cores, 100 threads" },
  { cores: 128, threads: 20000, label: "128 cores, 20,000 threads" },
];

/**
 * Runs a generator, unless its file is there from before. Gives what it printed.
 * @param {string} name
 * @param {string} generator
 * @param {...(string | number)} words
 */
export function generate(name, generator, ...words) {
  const printed = `${folder}/${name}.expected`;
  if (!existsSync(printed)) writeFileSync(printed, run([`${build}/bench/${generator}`, ...words.map(String), name]));
  if (generator !== "packed_dat") run(["cat", name], "ignore"); // into the page cache
  return readFileSync(printed, "utf8");
}

/**
 * @param {string} generator
 * @param {Machine} machine
 * @param {number} events
 * @param {...string} words for the generator
 * @returns {Trace}
 */
export function simulated(generator, { cores, threads }, events, ...words) {
  const name = `${cores}-${threads}-${[`${events / 1e6}M`, ...words].join("-")}.${generator}`;
  const expected = generate(name, generator, cores, threads, events, ...words)
    .trim()
    .split("\n");
  const legend = JSON.parse(run([ccviz, "cores", name, "--format", "json"]));
  const found = legend.threads
    .filter((thread) => thread.total_switches)
    .map((thread) => `${thread.tid} ${thread.cross_core_switches} ${thread.total_switches} ${thread.migrations}`);
  assert.deepEqual(found.sort(), expected.sort(), `the legend of ${name}`);
  assert.ok(legend.complete, `${name} has a gap`);
  const { switch_count: switches, duration_ns: span_ns } = JSON.parse(run([ccviz, "info", name, "--format", "json"]));
  return { name, events, switches, span_ns, megabytes: statSync(`${folder}/${name}`).size / 1e6 };
}
