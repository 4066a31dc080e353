// The views of samples, run as a user would.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hostile, samples, switches, traceFile } from "./profile-traces.js";
import { ccviz, failure, fixture, json, output, scratch, tool } from "./run.js";

const counts = (rows) => rows.map((row) => [row.name, row.inclusive_samples, row.exclusive_samples]);
const names = (rows) => rows.map((row) => row.name);

test("functions are sorted by Total CPU and obey the selection", () => {
  const result = json("functions", samples, "--thread", "7", "--search", "server");
  assert.equal(result.total_samples, 100);
  assert.deepEqual(counts(result.functions), [
    ["main", 100, 10],
    ["foo", 90, 40],
    ["bar", 50, 50],
  ]);
  assert.equal(result.functions[1].self_cpu_ms, 40);
  assert.equal(result.functions[1].module, "server");
  assert.equal(json("functions", samples, "--zoom", "5-20ms").total_samples, 15);
  assert.equal(json("functions", samples, "--core", "1").total_samples, 1200);
  assert.deepEqual(names(json("functions", samples, "--sort", "self", "--top", "2").functions), ["compare", "bar"]);
});

test("modules and callers", () => {
  assert.deepEqual(counts(json("modules", samples).modules.filter((row) => row.level === 0)), [
    ["server", 1300, 1300],
    ["libc.so.6", 1300, 0],
  ]);
  assert.deepEqual(
    json("callers", samples, "foo").functions.map((row) => [row.role, row.name, row.inclusive_samples]),
    [
      ["caller", "main", 90],
      ["function", "foo", 90],
      ["callee", "bar", 50],
    ],
  );
  assert.match(failure(1, "callers", samples, "compore"), /did you mean 'compare'/);
  assert.match(failure(2, "callers", samples), /name a function/);
  assert.match(failure(1, "source", samples, "foo"), /no source lines for foo.*-g/);
});

test("the call tree folds external code unless told otherwise", () => {
  const tree = (...words) => json("calltree", samples, ...words).calltree;
  assert.deepEqual(names(tree()), [
    "server (PID 7)",
    "[External Code]",
    "work",
    "[External Code]",
    "compare",
    "main",
    "foo",
    "bar",
  ]);
  assert.deepEqual(names(tree("--external", "--depth", "1")), ["server (PID 7)", "clone", "start"]);
  assert.deepEqual(names(tree("--root", "foo", "--invert")), ["bar", "foo", "foo"]);
  assert.deepEqual(names(tree("--hot-path").filter((row) => !row.hot)), ["main"]);
  assert.deepEqual(names(tree("--min-percent", "5")).slice(-2), ["main", "foo"]);
});

test("--columns takes Visual Studio's names", () => {
  const columns =
    "Process ID,Process Name,Module Name,Module Path,Source File,Function Name,Function Line Number," +
    "Function Address,Level,Inclusive Samples,Exclusive Samples,Inclusive Samples %,Exclusive Samples %," +
    "Total CPU ms,Total CPU %,Self CPU ms,Self CPU %";
  const lines = output("calltree", samples, "--thread", "7", "--format", "csv", "--columns", columns).split("\n");
  assert.equal(lines[4], "7,server,server,/srv/server,,foo,,,3,90,40,90.00,40.00,90,90.00,40,40.00");
});

test("the summary gives what the trace has", () => {
  const sampled = json("summary", samples);
  assert.deepEqual(names(sampled.hot_path).slice(-3), ["work", "[External Code]", "compare"]);
  assert.deepEqual(names(sampled.functions), ["compare", "bar", "foo", "main"]);
  assert.equal(
    sampled.timeline.reduce((sum, row) => sum + row.samples, 0),
    1300,
  );
  assert.match(output("summary", samples), /Samples over Time[^]*Hot Path[^]*Functions Doing Most Individual Work/);

  const scheduled = json("summary", switches, "--zoom", "3-7ms", "--thread", "a");
  assert.equal(scheduled.utilization_percent, 50);
  assert.match(scheduled.warnings.join(), /no CPU samples/);
  assert.match(output("summary", switches), /CPU Utilization/);
});

test("a trace without samples, or without waits, says how to record them", () => {
  for (const command of ["functions", "modules", "calltree", "flame"]) {
    assert.match(failure(1, command, switches), /switches\.txt has no CPU samples.*ccviz record/);
  }
  assert.match(failure(1, "flame", samples, "--off-cpu"), /--waits/);
  assert.match(ccviz("functions", samples, "--thread", "8", "--zoom", "0-5ms").stderr, /none of the trace's samples/);
});

test("a flame graph is written in each format, and names stay text", () => {
  output("flame", hostile);
  assert.equal(tool("xmllint", ["--xpath", "count(//*[local-name()='b'])", "flame.svg"]).stdout.trim(), "0");
  assert.match(readFileSync(join(scratch, "flame.svg"), "utf8"), /Hot path/);
  for (const [name, magic] of [
    ["flame.png", "\x89PNG"],
    ["flame.pdf", "%PDF"],
  ]) {
    output("flame", samples, "-o", name);
    assert.equal(readFileSync(join(scratch, name), "latin1").slice(0, 4), magic);
  }
  for (const words of [["functions"], ["calltree"], ["summary"], ["callers", "main"]]) {
    assert.ok(!output(words[0], hostile, ...words.slice(1)).includes("\u001b"));
  }
});

test("a flame graph's size follows its pixels", () => {
  const lines = Array.from({ length: 5_000 }, (_, i) => `main;a${i % 31};b${i % 997};${"c;d;".repeat(20)}f${i} 1`);
  output("flame", traceFile("wide.folded", lines), "-o", "wide.svg");
  assert.ok(statSync(join(scratch, "wide.svg")).size < 2_000_000);
});

test("samples that fall far short of the running time are warned of, and others are not", () => {
  const trace = fixture("server-free.dat");
  const runningNs = json("cores", trace).threads.reduce((sum, thread) => sum + thread.run_ns, 0);
  const result = json("functions", trace);
  assert.ok(Math.abs(result.running_ms - runningNs / 1e6) < 0.001);
  assert.match(
    result.warnings.join(),
    /add up to 5\.060 s, but their threads ran for 13\.3 s\. Trust the running time/,
  );
  assert.doesNotMatch(json("functions", trace, "--zoom", "2-2.05s").warnings.join(), /add up/); // too few to tell
});

test("an off-CPU tree names each call that blocks", () => {
  const { calltree } = json("calltree", fixture("server-free.dat"), "--off-cpu", "--thread", "worker-*");
  const leaves = calltree.filter((row) => row.self_blocked_percent > 1);
  assert.deepEqual(names(leaves), ["read", "pthread_mutex_lock"]);
});

test("the summary gives no all-clear on code that it cannot name", () => {
  const notSeen = (...lines) => json("summary", traceFile("names.folded", lines)).not_seen;
  assert.match(notSeen("main;[unknown] 600", "main;work 400"), /spinning \(most samples are in code with no symbol\)/);
  assert.doesNotMatch(notSeen("main;[unknown] 400", "main;work 600"), /spinning/);
});
