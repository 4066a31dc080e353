// Files as other tools really write them. Each expected value was worked out on paper.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DatFile } from "./dat_file.js";
import { ccviz, failure, json } from "./run.js";
import { deferredPerfData, hybridPerfData, offCpuPerfData } from "./traces/perf_data.js";
import { perfetto, perfettoWithBundles, sampledPerfetto } from "./traces/perfetto.js";
import { pprof } from "./traces/pprof.js";
import { saved } from "./traces/saved.js";
import { A, B, legend, legendOf } from "./traces/story.js";
import { ftraceLayouts, perfScript } from "./traces/text.js";

const ask = (view, contents, ...words) => json(view, saved(contents), ...words);
const warnings = (view, contents, ...words) => ask(view, contents, ...words).warnings.join("\n");
const counts = (...words) =>
  Object.fromEntries(
    ask("functions", ...words).functions.map((row) => [row.name, [row.inclusive_samples, row.exclusive_samples]]),
  );
const shares = (...words) =>
  Object.fromEntries(ask("functions", ...words).functions.map((row) => [row.name, row.exclusive_percent]));

const wide = (text) => text.padStart(16);
const ip = (name) => ` ${wide("401a10")} ${name}+0x1c (/opt/a (v2)/shop)`;
const head = (event = "cycles:", time = "5.000001") =>
  `${wide("shop")}  4242 [001] ${time.padStart(12)}:     250000 ${event} `;

test("perf script: no other column gets into a function's name", () => {
  for (const line of [
    `${head()}${wide("7f10aa000000")}${ip("add")}`,
    `${head("page-faults:")}${wide("404040")} table+0x8 (/opt/shop)${ip("add")}`,
    `${head()}${wide("0")}      1e05080021 |OP N/A|LVL N/A|SNP N/A|TLB N/A${wide("12")}${ip("add")}`,
    `${head()}${ip("add")} ABI:2    AX:0x1    SP:0x7ffd `,
    `${head()}${ip("add")} 0x401a10/0x401b20/P/-/-/0 ${wide("1a2b3c")} 4K 2M`,
    `${head()}${ip("add")} ilen: 3 insn: 48 89 e5 \t IPC: 1.00 (3/3) `,
    `${head()} ${wide("401a10")} add${wide("1a2b3c")} 4K N/A`,
    `${head("")}${ip("add")}`,
    `${head()}${ip("add").replace("shop)", "shop+0x1a10)")}`,
    `shop 4242 5.000001: 1 page-faults: 7f10aa000000 401a10 add+0x1c (/opt/shop)`,
    `${wide("shop")}  4242 [001] U     2026-01-31 23:59:59.123456     5.000001: cycles: ${ip("add")}`,
    `shop\t4242 [007] 5.1000:\t\t1000000 task-clock:u:\n          401a10\tadd (/data/libshop.so)\n`,
    `${head()}\n\t${wide("401a10")} add (/opt/shop)\n ilen: 3 insn: 48 89 e5`,
    `${head()}\n\t${wide("401a10")} add (/opt/shop)\n${wide("1a2b3c")} 4K`,
    ip("add"),
  ])
    assert.deepEqual(counts(`${line}\n${line}\n`), { add: [2, 2] }, line);
});

test("perf script: a frame whose source line says so is inlined, in its caller's module", () => {
  const text = `${head()}\n\t${wide("11a0")} mix+0x1\n  w.c:2 (inlined)\n\t${wide("11a0")} add+0x1 (/opt/shop)\n  w.c:3\n\n`;
  assert.deepEqual(
    ask("functions", text)
      .functions.map((row) => [row.name, row.module])
      .sort(),
    [
      ["add", "shop"],
      ["mix", "shop"],
    ],
  );
});

test("perf script: an event is known with its terms and modifiers", () => {
  for (const ending of ["/call-graph=no/", ":k"])
    assert.deepEqual(legendOf(ask("cores", perfScript.replaceAll(/sched:\w+/g, `$&${ending}`))), legend);
  const disk = `${head("block:block_rq_issue/call-graph=no/:")}8,0 W 4096\n`;
  assert.deepEqual(counts(`${disk}${disk}${head("cpu-clock/freq=99/:")}${ip("parse")}\n`), { parse: [1, 1] });
});

test("perf script: a column that switches need is named", () => {
  for (const [column, pattern, replacement] of [
    ["cpu", / \[00\d\]( +100\.)/g, "$1"],
    ["time", / +100\.\d+:/g, ""],
    ["event", / sched:\w+:/g, ""],
    ["trace", /(sched:\w+:).*/g, "$1"],
  ])
    assert.match(
      failure(1, "cores", saved(perfScript.replaceAll(pattern, replacement))),
      new RegExp(`-F \\+${column}`),
    );
  const withoutTids = perfScript.replaceAll(/^.* (\[00\d\] +100\.)/gm, "worker-3 $1");
  assert.deepEqual(legendOf(ask("cores", withoutTids)), legend);
  assert.match(warnings("cores", withoutTids), /wakers are unknown.*-F \+tid/);
});

test("a hybrid processor's two kinds of core give one event, and --event picks one kind", () => {
  for (const [big, little] of [
    ["cpu_core/cycles:P/", "cpu_atom/cycles:P/"],
    ["cpu_core/cycles/u", "cpu_atom/cycles/u"],
    ["armv8_cortex_a72/cycles/", "armv8_cortex_a53/cycles/"],
  ]) {
    const rival = "cpu_core/instructions/";
    const text = [big, big, little, little, rival, rival, rival]
      .map((event) => `${head(`${event}:`)}${ip("parse")}\n`)
      .join("");
    assert.deepEqual(counts(text), { parse: [4, 4] });
    assert.deepEqual(counts(text, "--event", "cycles"), { parse: [4, 4] });
    assert.deepEqual(counts(text, "--event", little), { parse: [2, 2] });
  }
  assert.equal(ask("functions", hybridPerfData()).total_samples, 3);
});

test("perf.data: deferred user frames join each sample that has their cookie", () => {
  const { "[app]": app, "[lib]": lib, "[kernel]": kernel } = counts(deferredPerfData());
  assert.deepEqual(
    [app, lib, kernel],
    [
      [2, 0],
      [2, 0],
      [3, 3],
    ],
  );
  assert.match(warnings("functions", deferredPerfData()), /deferred user frames of 1 stack/);
});

test("--off-cpu's totals are no damage and no CPU samples, and can be asked for", () => {
  const totals = [1, 2].map((n) => `${head("offcpu-time:", `18446744069.41458${n + 4}`)}${ip("wait")}\n`).join("");
  for (const contents of [offCpuPerfData(), offCpuPerfData({ raw: true }), `${head()}${ip("parse")}\n${totals}`]) {
    const result = ask("functions", contents);
    assert.deepEqual([result.complete, result.total_samples], [true, 1]);
    assert.equal(ask("functions", contents, "--event", "offcpu-time").total_samples, 2);
  }
  for (const raw of [false, true])
    assert.deepEqual(shares(offCpuPerfData({ raw }), "--event", "offcpu-time"), { "[app]": 25, "[lib]": 75 });
});

test("ftrace text: each layout of flags tells an interrupt's wake-up from a thread's", () => {
  const waker = (flags) =>
    ask("threads", ftraceLayouts.trace.replaceAll(" d..2.", flags)).threads.find((row) => row.tid === A.tid).woken_by
      .name;
  for (const flags of [" d.h2.", " d..h2..", " dnLs313", "-0x9", "-0x11"])
    assert.equal(waker(flags), "(interrupt)", flags);
  for (const flags of [" d..2.", " dnL.2..", "-0x25"]) assert.equal(waker(flags), B.name, flags);
});

test("ftrace text: a clock of whole numbers gives counts, and no times", () => {
  const result = ask("cores", ftraceLayouts.trace.replaceAll(" 100.", " 100"));
  const figures = (rows) => rows.map((row) => row.slice(0, -1));
  assert.deepEqual(figures(legendOf(result)), figures(legend));
  assert.deepEqual(
    result.threads.map((row) => row.run_ns),
    [null, null, null],
  );
  assert.match(result.warnings.join(), /counts ticks/);
});

test("ftrace text: any prompt may end it", () => {
  for (const prompt of [
    "\x1b[01;32mroot@box\x1b[00m:~# ",
    "\x1b]0;title\x07bash-5.2# ",
    "/sys/kernel/tracing # ",
    "sh-4.4$ ",
    "^C",
  ])
    assert.equal(ask("cores", ftraceLayouts.trace + prompt).complete, true, prompt);
  assert.equal(ask("cores", `${ftraceLayouts.plugin}          <idle>`).complete, false);
});

test("very long names are kept whole", () => {
  const name = "n".repeat(1000);
  for (const text of [ftraceLayouts.trace, perfScript]) {
    const result = ask("cores", text.replaceAll(A.name, name));
    assert.deepEqual([result.complete, legendOf(result)[0]], [true, [A.tid, name, ...legend[0].slice(2)]]);
  }
  const scopes = Array.from({ length: 300 }, (_, index) => `s${index + 100}`);
  const symbol = `_ZN${scopes.map((scope) => `4${scope}`).join("")}Ev`;
  assert.deepEqual(counts(`${head()}${ip(symbol)}\n`), { [scopes.join("::")]: [1, 1] });
});

test("a thread on two cores at once is put down to the clocks", () => {
  const skewed = ftraceLayouts.trace.replace("100.002000", "100.004010");
  assert.match(warnings("cores", skewed), /two cores at once/);
  assert.equal(warnings("cores", ftraceLayouts.trace), "");
});

test("trace.dat: switches left out are told of, whatever else is", () => {
  const dat = new DatFile({ version: 7 });
  const pages = [[dat.page(1000, [dat.change(0, null, [7, "a"]), dat.change(5, [7, "a"], null)])]];
  const cutShort = Buffer.concat([dat.bytes({ "": pages, side: pages }), Buffer.of(1, 2, 3)]);
  assert.match(warnings("cores", cutShort), /not all of its sections[^]*those of 'side' are left out/);
});

test("folded stacks: fractions, two counts, an empty stack and suffixes", () => {
  assert.deepEqual(shares("main;a 0.125\nmain;b 3.75e-1\n"), { main: 0, a: 25, b: 75 });
  assert.match(warnings("functions", "main;a 0.125\n"), /multiplied by 1,000/);
  assert.deepEqual(counts("main;a 10 30\nmain;b 20 0\nmain;c 0 5\n"), { main: [35, 0], a: [30, 30], c: [5, 5] });
  assert.match(warnings("functions", "main;a 10 30\n"), /differential/);
  assert.deepEqual(counts("main;worker 1 30\nmain;b 20\n")["worker 1"], [30, 30]);
  assert.deepEqual(counts(" 7\nmain;a 3\n"), { "[unknown]": [7, 7], main: [3, 0], a: [3, 3] });
  const { functions } = ask("functions", "run;step_[i] 1\nrun_[0];step_[j] 2\nrun_[1];step_[i] 4\nrun_[j];step 8\n");
  assert.deepEqual(functions.map((row) => [row.name, row.inclusive_samples]).sort(), [
    ["run", 15],
    ["step", 15],
  ]);
});

test("Perfetto: a bundle that is missing is a gap", () => {
  const whole = ask("cores", perfettoWithBundles());
  assert.deepEqual([whole.complete, legendOf(whole)], [true, legend]);
  const dropped = ask("cores", perfettoWithBundles({ withoutMs: 6 }));
  assert.equal(dropped.complete, false);
  assert.match(dropped.warnings.join(), /1 gap on core 1/);
});

test("Perfetto: samples have their writer's stacks, on ftrace's clock", () => {
  const trace = Buffer.concat([perfetto(), sampledPerfetto()]);
  assert.deepEqual(counts(trace), { main: [2, 0], "app::parse": [2, 2], again: [1, 1], "[unknown]": [1, 1] });
  assert.deepEqual(counts(trace, "--zoom", "4.5-5.5ms"), { again: [1, 1] });
  assert.deepEqual(legendOf(ask("cores", trace)), legend);
  assert.equal(ask("functions", sampledPerfetto()).total_samples, 4);
  const early = Buffer.concat([perfetto(), sampledPerfetto({ earlierMs: 4 })]);
  assert.deepEqual(ask("cores", early).range, ask("cores", perfetto()).range);
  assert.match(warnings("functions", early), /before or after its ftrace events \(2\)/);
});

test("pprof: counts, weights, inlined frames and the choice of value", () => {
  for (const contents of [pprof(), gzipSync(pprof({ packed: false }))]) {
    assert.deepEqual(counts(contents), { main: [4, 1], parse: [3, 0], peek: [3, 3] });
    assert.deepEqual(shares(contents), { main: 50, parse: 0, peek: 50 });
    assert.deepEqual(shares(contents, "--event", "samples"), { main: 25, parse: 0, peek: 75 });
  }
  assert.match(failure(2, "functions", saved(pprof()), "--event", "heap"), /it has samples, cpu/);
  assert.match(failure(1, "functions", saved(pprof().subarray(0, -3))), /pprof profile that is cut short/);
});

test("a format that is not read is named, with a way in", () => {
  for (const [contents, message] of [
    ['{"$schema":"https://www.speedscope.app/file-format-schema.json"}', /speedscope.*folded/],
    ["SIMPLEPERF\x01\0", /simpleperf.*report_sample/],
    ["go 1.22 trace\0\0\0", /Go execution trace.*go tool trace/],
    ["# Samples: 4K of event 'cycles'\n    50.00%  shop  shop  [.] parse\n", /perf report.*perf script/],
    ["Attaching 1 probe...\n\n@[\n    parse+28\n    main+9\n]: 12\n", /bpftrace.*stackcollapse/],
  ])
    assert.match(failure(1, "functions", saved(contents)), message);
});

test("a refusal at a limit names the limit", () => {
  const input = ftraceLayouts.trace;
  for (const [contents, message] of [
    [execFileSync("zstd", ["--long=30"], { input }), /limit of 256 MiB/],
    [`${"no trace yet\n".repeat(90_000)}${input}`, /limit of 1 MiB/],
    [input.replaceAll(/\[00(\d)\] d/g, "[900$1] d"), /below 8192/],
  ]) {
    const { status, stderr } = ccviz("cores", saved(contents));
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
