// Builds small libraries, and opens made-up samples in them.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { perfSamples } from "./perf-samples.js";
import { program, scratch, tool } from "./run.js";

export const BUILD_ID = "0123456789abcdef0123456789abcdef01234567";
export const BASE = 0x7f00_0000_0000;
const SPAN = 0x10_0000;
export const STACK = 0x7ffc_0000_0000;
export const host =
  process.arch === "arm64"
    ? { machine: "aarch64", registerNumbers: [31, 32] }
    : { machine: "x86_64", registerNumbers: [7, 8] };

export function run(command, ...operands) {
  const { status, stdout, stderr } = tool(command, operands);
  assert.equal(status, 0, stderr);
  return stdout;
}

// Gives the address of each symbol, which in so small a library is also its place in the file.
export function build(name, sourceName, source, ...flags) {
  writeFileSync(join(scratch, sourceName), source);
  run("cc", "-O2", "-shared", "-fPIC", "-nostdlib", `-Wl,--build-id=0x${BUILD_ID}`, "-o", name, sourceName, ...flags);
  const lines = run("nm", "--defined-only", name)
    .trim()
    .split("\n")
    .map((line) => line.split(" "));
  return Object.fromEntries(lines.map(([address, , symbol]) => [symbol, parseInt(address, 16)]));
}

export function place(from, ...path) {
  mkdirSync(dirname(join(scratch, ...path)), { recursive: true });
  copyFileSync(join(scratch, from), join(scratch, ...path));
}

export const mappingsOf = (files, buildId = BUILD_ID) =>
  files.map((file, index) => ({ path: join(scratch, file), start: BASE + index * SPAN, size: SPAN, buildId }));

export function view(command, recording, environment = {}) {
  writeFileSync(join(scratch, "perf.data"), perfSamples(recording));
  const env = { ...process.env, DEBUGINFOD_URLS: "", PERF_BUILDID_DIR: join(scratch, "no-cache"), ...environment };
  const { status, stdout, stderr } = tool(program, [...command, "perf.data", "--format", "json"], { env });
  assert.equal(status, 0, stderr);
  return { ...JSON.parse(stdout), said: stdout + stderr };
}
