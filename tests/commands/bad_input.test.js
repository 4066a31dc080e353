// Input that is missing, foreign, damaged or past a limit gets a clear error, or a result marked as partial.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ccviz, failure, json, output, program, scratch, tool } from "./run.js";
import { perfData } from "./traces/perf_data.js";
import { perfetto } from "./traces/perfetto.js";
import { piped, saved } from "./traces/saved.js";
import { folded, ftraceLayouts, perfScript, sampledScript, switchRecordsScript, wrappers } from "./traces/text.js";

test("what is no trace is named, with the cause", () => {
  for (const [path, cause] of [
    ["absent.dat", /no such file/],
    [scratch, /is a directory/],
    ["/dev/null", /is a device/],
    [saved(""), /it is empty/],
    [saved("Dear diary,\nit rained.\n"), /not a trace that ccviz can read/],
    [saved("[    0.123456] usb 1-1: new device\n"), /not a trace that ccviz can read/],
    [saved("# tracer: nop\n#\n"), /no events; record again/],
    [saved(" 0)   |  /* sched_switch: a:1 [120] S ==> b:2 [120] */\n"), /from line 1 on.*funcgraph-abstime/],
    [saved("<!DOCTYPE html>\n<p>hello</p>\n"), /no systrace data/],
    [saved('{"traceEvents": []}'), /systemTraceEvents/],
    [saved("FLR\0\0\x02\0\x01"), /Flight Recorder.*jfrconv/],
    [saved(Buffer.from("c11ffcc100", "hex")), /CTF/],
    [saved(Buffer.concat([Buffer.alloc(72), Buffer.from("020002c0", "hex")])), /ETL/],
    [program, /a program/],
  ]) {
    const message = failure(1, "cores", path);
    assert.match(message, cause);
    assert.ok(message.includes(path), message);
  }
  assert.match(piped("", "cores", "-").stderr, /standard input: it is empty/);
});

test("a line that cannot be read is counted and located", () => {
  const warning = (command, contents) => ccviz(command, saved(contents)).stderr;
  const damaged = ftraceLayouts.trace.replace("prev_pid=101", "prev_pid=?").replace("100.005000", "100.0o5000");
  assert.match(warning("cores", damaged), /2 lines look like a scheduler event but could not be read: lines 7, 11/);
  assert.match(warning("cores", wrappers.html(damaged)), /lines 11, 15/);
  assert.match(warning("cores", perfScript.replace("prev_pid=101", "prev_pid=?")), /1 line looks .* line 3/);
  assert.match(warning("functions", `${folded}server;main many\n`), /1 line looks like a stack .* line 4/);
  assert.match(warning("functions", `main;${"x".repeat(70000)} 1\n`), /longer than the limit of 65536 bytes are cut/);
  assert.match(warning("functions", sampledScript.slice(0, -10)), /ends in the middle of line 10/);
});

test("a trace cut anywhere gives an error or a partial result", () => {
  const cuts = 8;
  output("export", saved(ftraceLayouts.trace), "--to", "dat", "-o", "whole.dat");
  for (const whole of [
    ftraceLayouts.trace,
    wrappers.gzip(ftraceLayouts.raw),
    wrappers.xz(perfScript),
    wrappers.json(ftraceLayouts.raw),
    perfData(),
    perfData({ compressed: true }),
    perfetto(),
    readFileSync(join(scratch, "whole.dat")),
  ]) {
    for (let cut = 1; cut < cuts; cut++) {
      const size = Math.floor((whole.length * cut) / cuts);
      const { status, stdout, stderr } = ccviz("cores", saved(whole.slice(0, size)), "--format", "json");
      assert.ok(
        status === 0 ? !JSON.parse(stdout).complete : status === 1 && stderr,
        `at ${size} of ${whole.length}: ${stderr}`,
      );
    }
  }
});

test("a last line that is cut adds nothing, and marks the result", () => {
  const head = "  cat-9 [000] 100.010000:",
    record = "cat 9 [000] 100.010000: PERF_RECORD_SWITCH";
  for (const [whole, ends] of [
    [
      ftraceLayouts.plugin,
      ["   ", head, `${head} sched_sw`, `${head} print:`, `${head} sched_switch: cat:9 [120] S ==> ls:1`, "CPU:1 [LO"],
    ],
    [switchRecordsScript, ["   ", record.slice(0, -3), `${record} OUT pre`]],
  ]) {
    const counts = (result) => result.threads.map((row) => [row.tid, row.cross_core_switches, row.total_switches]);
    const expected = counts(json("cores", saved(whole)));
    for (const end of ends) {
      const result = json("cores", saved(whole + end));
      assert.deepEqual([result.complete, counts(result)], [false, expected], end);
    }
  }
  assert.equal(json("cores", saved(wrappers.utf16(ftraceLayouts.plugin).subarray(0, -1))).complete, false);
});

// A sanitizer reserves terabytes of addresses, so its build runs with no cap on memory.
const isSanitized = readFileSync(program).includes("__asan_init");

function capped(path, kilobytes = 700000) {
  const cap = isSanitized ? "" : `ulimit -v ${kilobytes}; ulimit -t 20;`;
  return tool("sh", ["-c", `${cap} CCVIZ_JOBS=2 exec "$0" functions "$1"`, program, path]);
}

test("running out of memory is an error like any other", { skip: isSanitized }, () => {
  const distinctStacks = Array.from({ length: 3000 }, (_, index) => `f${index};${"g;".repeat(4000)}h 1\n`).join("");
  const { status, stderr } = capped(saved(distinctStacks), 200000);
  assert.equal(status, 1, stderr);
  assert.match(stderr, /out of memory/);
});

test("input past a limit is refused under a cap on memory and time", () => {
  const frame = tool("sh", ["-c", "head -c 20000000 /dev/zero | zstd"], { encoding: "buffer" }).stdout;
  const hugeClaim = perfData();
  hugeClaim.writeBigUInt64LE(1n << 60n, 32); // the size of its list of events
  for (const [contents, cause] of [
    [Buffer.concat(Array(5000).fill(frame)), /expands more than 1000 times/], // 100 GB
    [[1, 2, 3, 4, 5].reduce(wrappers.gzip, folded), /wrapped more than 4 times/],
    [`${ftraceLayouts.raw}${"x".repeat(3 << 20)}\n`, /line 12 is longer than the limit/],
    [`${"f;".repeat(5000)}g 1\n`, /deeper than the limit of 4096/],
    [`app 1 5.000001: cycles:\n${"\t10 f (/app)\n".repeat(5000)}`, /deeper than the limit of 4096/],
    ["a;b 9007199254740992\na;c 1\n", /pass the limit/],
    [hugeClaim, /ends inside the list of events/],
  ]) {
    const { status, stderr } = capped(saved(contents));
    assert.equal(status, 1, stderr);
    assert.match(stderr, cause);
  }
});
