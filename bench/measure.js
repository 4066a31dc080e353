// Times commands side by side, and prints the figures as Markdown tables.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";

export const build = resolve(process.env.BUILD ?? "build");
export const ccviz = `${build}/ccviz`;
export const folder = `${build}/bench/traces`;

process.env.XDG_CACHE_HOME = `${folder}/cache`;

/**
 * The command as a first read: it finds no index, and writes one.
 * @param {string[]} command
 */
export const firstRead = (command) => ["env", `XDG_CACHE_HOME=${folder}/first`, ...command];

const forgetFirstRead = () => rmSync(`${folder}/first`, { recursive: true, force: true });

const RUNS = 7;
const ENOUGH_SECONDS = 15; // a command runs no more once it has taken this long in all

/**
 * Runs a command that must succeed, and gives its standard output.
 * @param {string[]} command
 * @param {"pipe" | "ignore"} stdout
 */
export function run(command, stdout = "pipe") {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", stdout, "pipe"] };
  const result = spawnSync(command[0], command.slice(1), options);
  if (result.status !== 0) throw new Error(`${command.join(" ")} failed: ${result.error ?? result.stderr}`);
  return result.stdout;
}

/** @param {number[]} values @param {number} share */
export const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.round((values.length - 1) * share)];

/** @param {number[]} values */
export const median = (values) => quantile(values, 0.5);

/**
 * Each command's median wall time in seconds. They take turns, so that a change in the machine hits all alike.
 * @param {string[][]} commands
 */
export function race(...commands) {
  const times = commands.map(() => []);
  for (let round = 0; round < RUNS; round++) {
    commands.forEach((command, index) => {
      if (times[index].reduce((sum, time) => sum + time, 0) > ENOUGH_SECONDS) return;
      forgetFirstRead();
      const start = performance.now();
      run(command, command[0] === "grep" ? "pipe" : "ignore"); // grep stops early where it writes to /dev/null
      times[index].push((performance.now() - start) / 1000);
    });
  }
  return times.map(median);
}

/**
 * The most memory that a command had resident, mapped file pages included.
 * @param {string[]} command
 */
export function peakMegabytes(command) {
  forgetFirstRead();
  run(["/usr/bin/time", "-f", "%M", "-o", "peak", ...command], "ignore");
  return (Number(readFileSync(`${folder}/peak`, "utf8")) * 1024) / 1e6;
}

/** @param {number} value */
export const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 1 ? 3 : 2);

/** @param {number} seconds */
export const duration = (seconds) => (seconds < 1 ? `${figure(seconds * 1000)} ms` : `${figure(seconds)} s`);

/** @param {number} ours @param {number} theirs */
export const beside = (ours, theirs) =>
  theirs > ours ? `${figure(theirs / ours)}× faster` : `${figure(ours / theirs)}× the time`;

/** @param {...(string | number)} cells */
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {string} title @param {...string} columns */
export function printHeading(title, ...columns) {
  console.log(`\n### ${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => "---"));
}
