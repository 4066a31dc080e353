// `ccviz cores` as a user meets it: pictures, tables, the terminal, and what goes wrong.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, inflateSync } from "node:zlib";
import { DatFile } from "./dat_file.js";
import { ccviz, failure, fixture, json, output, program, scratch, tool } from "./run.js";

const read = (name, encoding = "utf8") => readFileSync(join(scratch, name), encoding);

// Threads take turns at random on each core, but never on two at once.
function busyTrace(name, cores, threads, switchesPerCore) {
  const dat = new DatFile();
  const free = [...threads];
  const running = Array(cores).fill(null);
  const pages = running.map(() => []);
  const records = running.map(() => []);
  let seed = 1;
  const pick = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let turn = 0; turn < switchesPerCore; turn++) {
    running.forEach((prev, core) => {
      const at = pick(free.length || 1);
      const next = free[at] ?? null;
      if (next) free[at] = free.at(-1);
      free.pop();
      if (prev) free.push(prev);
      records[core].push(dat.change(records[core].length ? 1000 : 0, prev, (running[core] = next)));
      if (records[core].length === 50 || turn === switchesPerCore - 1)
        pages[core].push(dat.page(1e9 + (turn - (turn % 50)) * 1000 + core, records[core].splice(0)));
    });
  }
  writeFileSync(join(scratch, name), dat.bytes({ "": pages }));
  return name;
}

const workers = (count) => Array.from({ length: count }, (_, i) => [100 + i, `worker-${i}`]);
const small = busyTrace("trace.dat", 2, workers(3), 20);
const hostileNames = [
  "<b>&\"'</b>",
  "=cmd|' /C'!A0",
  "a\nb,c",
  "\x1b]0;x\x07\x1b[2J",
  Buffer.from([0x66, 0xff, 0xe4, 0xb8]),
  "日本語",
  "]]>",
];
const hostile = busyTrace(
  "names.dat",
  2,
  hostileNames.map((name, i) => [100 + i, name]),
  20,
);

test("with no arguments it reads trace.dat, writes cores.svg, says so and prints the legend", () => {
  const { stdout, stderr } = ccviz("cores");
  assert.equal(stderr, "Wrote cores.svg\n");
  assert.match(
    stdout,
    /^Thread +Cross-Core +Total Context +Percent of Context +Running\nName +TID .* Migrations +Time\nworker-/,
  );
  assert.match(read("cores.svg"), /<text[^>]*>core 1<\/text>/);
  assert.match(read("cores.svg"), /<title>worker-1 \(101\)\ncore \d, 1\.00 µs from/);
});

test("the legend fits 100 columns when piped", () => {
  const lines = output("cores", fixture("server-free.dat"), "--all", "-o", "all.svg").split("\n");
  assert.ok(lines.some((line) => /^compactor .* sort_documents +\d+\.\d\d%$/.test(line)));
  assert.deepEqual(
    lines.filter((line) => line.length > 100),
    [],
  );
});

test("JSON and CSV write no picture, and hold the same rows", () => {
  const before = readdirSync(scratch);
  const { threads } = json("cores", small);
  const lines = output("cores", small, "--format", "csv", "--columns", "tid,total_switches").trim().split("\n");
  assert.deepEqual(lines, ["tid,total_switches", ...threads.map((t) => `${t.tid},${t.total_switches}`)]);
  assert.equal(
    threads.reduce((sum, t) => sum + t.total_switches, 0),
    2 * 19,
  );
  assert.deepEqual(readdirSync(scratch), before);
});

test("--sort and --top arrange the legend and count what is left out", () => {
  const legend = json("cores", small, "--sort", "tid:desc", "--top", "2");
  assert.deepEqual([legend.threads.map((t) => t.tid), legend.threads_left_out], [[102, 101], 1]);
});

test("a thread keeps its colour at every zoom and selection, and the picture uses it", () => {
  const { color } = json("cores", small).threads.find((t) => t.tid === 101);
  assert.equal(json("cores", small, "--zoom", "5-15us", "--thread", "101", "-o", "one.svg").threads[0].color, color);
  assert.ok(read("one.svg").includes(`fill="${color}"><title>worker-1`));
  assert.match(read("one.svg"), /<polyline/);
});

test("a PNG is whole, and a PDF holds real text", () => {
  output("cores", small, "-o", "c.png", "--dark");
  const png = read("c.png", null);
  const size = png.readUInt32BE(33);
  const pixels = inflateSync(png.subarray(41, 41 + size));
  assert.equal(pixels.length, (1 + 3 * png.readUInt32BE(16)) * png.readUInt32BE(20));
  if (crc32) assert.equal(png.readUInt32BE(41 + size), crc32(png.subarray(37, 41 + size)));
  assert.ok(pixels[1] < 40, "the background is dark");
  output("cores", small, "-o", "c.pdf");
  assert.match(tool("pdftotext", ["c.pdf", "-"]).stdout, /Cores View[^]*worker-2/);
});

test("256 cores and 10,000 threads make an SVG under 2 MB, whatever the number of jobs", () => {
  const big = busyTrace("big.dat", 256, workers(10000), 150);
  const run = (jobs) =>
    tool(program, ["cores", big, "-o", `${jobs}.svg`, "--format", "json"], {
      env: { ...process.env, CCVIZ_JOBS: jobs },
    }).stdout;
  const { threads } = JSON.parse(run("1"));
  assert.deepEqual(JSON.parse(run("5")).threads, threads);
  assert.ok(read("1.svg") === read("5.svg"));
  assert.ok(read("1.svg", null).length < 2e6);
  assert.ok(read("1.svg").includes(`and ${(threads.length - 20).toLocaleString("en")} more`));
  assert.equal(new Set(threads.map((t) => t.color)).size, threads.length);
});

test("names stay text in SVG, JSON, CSV and on the terminal", () => {
  const table = output("cores", hostile, "-o", "names.svg");
  assert.equal(tool("xmllint", ["--noout", "names.svg"]).status, 0);
  assert.doesNotMatch(read("names.svg"), /<b>/);
  assert.equal(
    table
      .split(/ Time\n/)[1]
      .trim()
      .split("\n").length,
    hostileNames.length,
  );
  const csv = output("cores", hostile, "--format", "csv", "--columns", "name,tid");
  assert.doesNotMatch(csv, /^"?=/m);
  for (const text of [table, csv]) assert.ok(!text.includes("\x1b") && !text.includes("\x07"));
  const names = json("cores", hostile, "--sort", "tid").threads.map((t) => t.name);
  assert.deepEqual(names, hostileNames.map(String));
});

test("on a terminal a coloured chart stands above the table, unless NO_COLOR is set", () => {
  const onTerminal = (env) =>
    tool("script", ["-qec", `${program} cores`, "/dev/null"], {
      env: { ...process.env, TERM: "xterm", NO_COLOR: "", ...env },
    }).stdout;
  assert.ok(onTerminal({}).includes("core 1 \x1b[38;2;"));
  const plain = onTerminal({ NO_COLOR: "1" });
  assert.match(plain, /core 1 .*▇▇▇[^]*worker-/);
  assert.ok(!plain.includes("\x1b["));
});

test("output does not depend on the locale", () => {
  const run = (locale) => [
    tool(program, ["cores", hostile, "-o", "l.svg"], { env: { ...process.env, LC_ALL: locale } }).stdout,
    read("l.svg"),
  ];
  assert.deepEqual(run("C"), run("C.UTF-8"));
  assert.deepEqual(run("C"), run("de_DE.UTF-8"));
});

test("a closed pipe ends quietly", () => {
  const { stdout, stderr } = tool("sh", [
    "-c",
    `${program} cores ${busyTrace("many.dat", 16, workers(4000), 400)} --format csv | head -1`,
  ]);
  assert.deepEqual([stdout.split("\n").length, stderr], [2, ""]);
});

test("wrong usage is status 2 and bad input status 1, each with its remedy", () => {
  assert.match(failure(2, "cores", "--zoom", "soon"), /2\.0-3\.5s, 200-350ms/);
  assert.match(failure(1, "cores", "--zoom", "5-6s"), /spans 0s-0\.000019001s/);
  assert.match(failure(2, "cores", "-o", "c.gif"), /\.svg, \.png or \.pdf/);
  assert.match(failure(2, "cores", "--format", "xml"), /table\|csv\|json/);
  assert.match(failure(2, "cores", "--sort", "speed", "--format", "csv"), /the columns are .*cross_core_switches/);
  assert.match(failure(1, "cores", "--thread", "wroker-1"), /did you mean 'worker-1'/);
  assert.match(failure(1, "cores", "--core", "7"), /has only the cores 0-1/);
  assert.match(failure(1, "cores", "absent.dat"), /absent\.dat/);
  assert.ok(!existsSync(join(scratch, "c.gif")));
});
