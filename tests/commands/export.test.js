// Each export, read back by a program of someone else's: xmllint, sqlite3, protoc and trace-cmd.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { change, hostile, samples, switches, traceFile } from "./profile-traces.js";
import { ccviz, failure, fixture, json, output, program, root, scratch, tool } from "./run.js";
import { pprof } from "./traces/pprof.js";
import { saved } from "./traces/saved.js";

const read = (name, encoding) => readFileSync(join(scratch, name), encoding);

function readBy(command, words, options) {
  const { status, stdout, stderr } = tool(command, words, options);
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

const xpath = (file, path) => readBy("xmllint", ["--xpath", `string(${path})`, file]);
const sql = (file, query) => readBy("sqlite3", [":memory:", `.import --csv ${file} t`, query]);
const decode = (folder, schema, message, input) =>
  readBy("protoc", [`-I${folder}`, `--decode=${message}`, schema], { input }).replace(/\s+/g, " ");

const legend = (...words) =>
  json("cores", ...words)
    .threads.map((row) => [row.name, row.total_switches, row.run_ns])
    .sort();

test("all eleven summaries are well-formed XML in Visual Studio's shape", () => {
  output("export", samples, "--to", "xml", "-o", "all");
  const files = readdirSync(scratch)
    .filter((name) => name.startsWith("all_"))
    .sort();
  assert.deepEqual(
    files,
    [
      "CallTree",
      "CallerCallee",
      "Function",
      "Header",
      "IP",
      "Line",
      "Marks",
      "Module",
      "Process",
      "ProcessThread",
      "Thread",
    ].map((name) => `all_${name}Summary.xml`),
  );
  readBy("xmllint", ["--noout", ...files]);
  const compare = "/PerformanceReport/CallTreeSummary/CallTree[@FunctionName='compare']";
  assert.equal(
    xpath(
      "all_CallTreeSummary.xml",
      `concat(${compare}/@Level, ' ', ${compare}/@InclSamples, ' ', ` +
        `${compare}/@ExclSamplesPercent, ' ', ${compare}/@ModuleName)`,
    ),
    "5 1,200 92.31 server",
  );
  assert.equal(xpath("all_FunctionSummary.xml", "//Function[@FunctionName='foo']/@InclSamples"), "90");
  assert.equal(xpath("all_ModuleSummary.xml", "//Module[@ModuleName='libc.so.6']/@InclSamples"), "1,300");
  assert.equal(xpath("all_ProcessThreadSummary.xml", "//ProcessThread[@ThreadID='8']/@PID"), "7");
  assert.equal(xpath("all_HeaderSummary.xml", "//Header[@Name='Total Samples']/@Value"), "1300");

  output("export", samples, "--to", "xml", "--summary", "ip,Line", "--plain-numbers", "--zoom", "50ms-");
  assert.equal(xpath("samples_IPSummary.xml", "sum(//IP/@ExclSamples)"), "1250");
  assert.equal(xpath("samples_LineSummary.xml", "sum(//Line/@ExclSamples)"), "1250");
});

test("summaries in CSV have Visual Studio's headings", () => {
  output("export", samples, "--to", "csv", "--thread", "7", "-o", "vs");
  assert.deepEqual(read("vs_CallTreeSummary.csv", "utf8").split("\n").slice(0, 2), [
    "Level,Function Name,Inclusive Samples,Exclusive Samples,Inclusive Samples %,Exclusive Samples %,Module Name,",
    "0,server,100,0,100.00,0.00,,",
  ]);
  assert.equal(
    sql(
      "vs_CallerCalleeSummary.csv",
      `select Type, "Function Name", "Inclusive Samples" from t where "Root Function Name" = 'foo'`,
    ),
    "Root|foo|90\nCaller|main|90\nCallee|bar|50",
  );
});

test("a hostile name stays text", () => {
  output("export", hostile, "--to", "xml", "--summary", "Function");
  assert.equal(
    xpath("hostile_FunctionSummary.xml", "//Function[@ExclSamples='3']/@FunctionName"),
    `=cmd("<b a='1'>&",\\x1b[31m)`,
  );
  output("export", hostile, "--to", "csv", "--summary", "Function");
  assert.match(
    sql("hostile_FunctionSummary.csv", `select "Function Name" from t where "Exclusive Samples" = '3'`),
    /^'=/,
  );
});

test("folded stacks", () => {
  assert.equal(
    output("export", samples, "--to", "folded", "--zoom", "5-60ms"),
    "server;start;main 5\nserver;start;main;foo 40\nserver;start;main;foo;bar 10\n",
  );
});

test("pprof follows its published schema", () => {
  output("export", samples, "--to", "pprof", "--zoom", "10-50ms");
  const text = decode(
    "/usr/share/gocode/src/github.com/google/pprof/proto",
    "profile.proto",
    "perftools.profiles.Profile",
    gunzipSync(read("samples.pb.gz")),
  );
  const all = (pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
  const strings = all(/string_table: "(.*?)"/g);
  const nameAt = (location) => {
    const [id] = all(new RegExp(`location { id: ${location} [^}]*function_id: (\\d+)`, "g"));
    return strings[all(new RegExp(`function { id: ${id} name: (\\d+)`, "g"))[0]];
  };
  assert.deepEqual(all(/location_id: (\d+)/g).map(nameAt), ["foo", "main", "start"]);
  assert.deepEqual(all(/ value: (\d+)/g), ["40", "40000000"]);
  assert.deepEqual(
    all(/sample_type { type: (\d+)/g).map((index) => strings[index]),
    ["samples", "cpu"],
  );
});

test("pprof's first mapping is the program, with its build id", () => {
  output("export", saved(pprof()), "--to", "pprof", "-o", "again.pb.gz");
  const folder = "/usr/share/gocode/src/github.com/google/pprof/proto";
  const text = decode(folder, "profile.proto", "perftools.profiles.Profile", gunzipSync(read("again.pb.gz")));
  const strings = [...text.matchAll(/string_table: "(.*?)"/g)].map((match) => match[1]);
  const [, ...first] = text.match(/mapping { id: \d+ filename: (\d+)(?: build_id: (\d+))?/);
  assert.deepEqual(
    first.map((index) => strings[index]),
    ["/bin/app", "c0ffee"],
  );
});

test("Perfetto is told the process that forked a process", () => {
  const trace = saved(`\
sh-8 (7) [000] 1.000000: sched_switch: swapper/0:0 [120] R ==> sh:8 [120]
sh-8 (7) [000] 1.001000: task_newtask: pid=9 comm=sh clone_flags=1200000 oom_score_adj=0
sh-8 (7) [000] 1.002000: sched_switch: sh:8 [120] S ==> sh:9 [120]
sh-9 (9) [000] 1.003000: sched_switch: sh:9 [120] S ==> swapper/0:0 [120]
`);
  output("export", trace, "--to", "perfetto", "-o", "forked.pftrace");
  const text = decode(join(root, "tests/commands"), "perfetto.proto", "Trace", read("forked.pftrace"));
  assert.match(text, /processes { pid: 9 ppid: 7 /);
});

test("slices are cut to the range, and add up to the legend", () => {
  output("export", switches, "--to", "slices", "--zoom", "1-7ms", "-o", "slices.csv");
  assert.equal(
    sql("slices.csv", "select name, sum(duration_ns), sum(end_state != ''), sum(cross_core) from t group by name"),
    "a|5000000|1|1\nb|3000000|1|0\nc|2000000|1|0",
  );
  assert.equal(
    output("export", switches, "--to", "slices", "--thread", "a", "--core", "0").split("\n")[1],
    "0,0,2000000,2000000,11,,a,,preempted,1,1,unknown",
  );
});

test("a Perfetto trace has each core's switches", () => {
  output("export", switches, "--to", "perfetto", "--zoom", "1-7ms", "--core", "0");
  const text = decode(join(root, "tests/commands"), "perfetto.proto", "Trace", read("switches.pftrace"));
  assert.doesNotMatch(text, / \d+(:| {)/, "a field that the schema does not have");
  const pattern = /timestamp: (\d+) pid: \d+ sched_switch { prev_comm: "(\w+)".*?prev_state: (\d+) next_comm: "(\w+)"/g;
  assert.deepEqual(
    [...text.matchAll(pattern)].map((match) => match.slice(1).join(" ")),
    ["50001000000 swapper 0 a", "50002000000 a 256 b", "50004000000 b 2 c", "50006000000 c 1 b"],
  );
});

test("a cut trace.dat gives the selection's legend, and trace-cmd reads it", () => {
  for (const words of [[], ["--zoom", "4.5-5.5ms"], ["--zoom", "3.5-7.5ms", "--thread", "b"], ["--core", "1"]]) {
    output("export", switches, "--to", "dat", ...words);
    const nearly = (rows) => rows.map(([name, total, ns]) => [name, total, Math.round(ns / 1000)]);
    assert.deepEqual(nearly(legend("switches-export.dat")), nearly(legend(switches, ...words)), words.join(" "));
  }
  output("export", switches, "--to", "dat", "--zoom", "3.5-6.5ms", "--thread", "b");
  const report = readBy("trace-cmd", ["report", "switches-export.dat"]);
  assert.match(report, /50\.004000: sched_switch: +b:12 .* D ==> \[other\]/);
  assert.equal(report.match(/sched_switch/g).length, 2);
});

test("a trace.dat keeps how far each core was recorded, though not the events that showed it", () => {
  const tick = (ms, core) => `x-1 [00${core}] d.h1. ${(50 + ms / 1000).toFixed(6)}: irq_handler_entry: irq=1 name=tick`;
  const uneven = traceFile("uneven.txt", [
    change(0, 0, "swapper", "R", "a"),
    tick(1, 1),
    change(3, 1, "b", "S", "c"),
    tick(7, 1),
    change(10, 0, "a", "S", "swapper"),
  ]);
  output("export", uneven, "--to", "dat");
  assert.deepEqual(legend("uneven-export.dat"), [
    ["a", 1, 10e6],
    ["b", 1, 2e6],
    ["c", 0, 4e6],
  ]);
  assert.match(ccviz("export", uneven, "--to", "dat", "--zoom", "4-6ms").stderr, /no context switch/);
});

test("a trace.dat keeps samples, and goes from pipe to pipe", () => {
  const { stdout } = tool(program, ["export", "-", "--to", "dat", "--zoom", "5-60ms", "-o", "-"], {
    input: read(samples),
    encoding: "buffer",
  });
  const piped = JSON.parse(readBy(program, ["functions", "-", "--format", "json"], { input: stdout }));
  assert.deepEqual(piped.functions.map((row) => [row.name, row.exclusive_samples]).sort(), [
    ["bar", 10],
    ["foo", 40],
    ["main", 5],
    ["start", 0],
  ]);
});

test("a recording keeps its samples, waits and marks", () => {
  const recording = fixture("server-free.dat");
  output("export", recording, "--to", "dat", "-o", "whole.dat");
  for (const words of [["--zoom", "mark:rush"], ["--off-cpu"]]) {
    const stacks = (trace) =>
      output("export", trace, "--to", "folded", ...words)
        .split("\n")
        .sort();
    assert.match(stacks(recording).join("\n"), /;serve_shard;/);
    assert.deepEqual(stacks("whole.dat"), stacks(recording));
  }
});

test("wrong requests are refused", () => {
  assert.match(failure(2, "export", samples), /--to/);
  assert.match(failure(2, "export", samples, "--to", "xml", "--summary", "Calls"), /CallerCallee, CallTree/);
  assert.match(failure(1, "export", switches, "--to", "pprof"), /no CPU samples/);
  assert.match(failure(1, "export", samples, "--to", "slices"), /sched/);
  assert.match(failure(1, "export", switches, "--to", "dat", "-o", switches), /the trace itself/);
});
