// Every format tells one story, whose legend was worked out on paper.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { failure, json, program } from "./run.js";
import { perfData, sampledPerfData, switchRecordsPerfData } from "./traces/perf_data.js";
import { perfetto } from "./traces/perfetto.js";
import { piped, saved } from "./traces/saved.js";
import { legend, legendOf, PID } from "./traces/story.js";
import {
  folded,
  ftraceLayouts,
  ftraceOddities,
  perfScript,
  sampledScript,
  switchRecordsScript,
  wrappers,
} from "./traces/text.js";

const cores = (contents, ...words) => json("cores", saved(contents), ...words);

const forms = {
  ...ftraceLayouts,
  perfScript,
  ...Object.fromEntries(Object.entries(wrappers).map(([name, wrap]) => [name, wrap(ftraceLayouts.trace)])),
  "a byte-order mark and CRLF": `\ufeff${ftraceLayouts.raw.replaceAll("\n", "\r\n")}`,
  "a prompt above and below": `\n\nroot@db:~# grep sched_switch: trace\n${ftraceLayouts.plugin}root@db:~# `,
  "no final newline": ftraceLayouts.trace.trimEnd(),
  "one core after the other": ["[001]", "[000]"]
    .flatMap((core) => ftraceLayouts.raw.split("\n").filter((line) => line.includes(core)))
    .join("\n"),
  "perf.data": perfData(),
  "perf.data from a pipe": perfData({ pipe: true }),
  "perf.data with zstd": perfData({ compressed: true }),
  "big-endian perf.data": perfData({ bigEndian: true }),
  "gzipped perf.data": wrappers.gzip(perfData()),
  Perfetto: perfetto(),
  "compact Perfetto": perfetto({ compact: true }),
  "Perfetto with its cores megabytes apart": perfetto({ spread: true }),
  "compressed Perfetto": perfetto({ compressed: true }),
};

for (const [name, contents] of Object.entries(forms))
  test(`${name} gives the story's legend`, () => {
    const result = cores(contents);
    assert.deepEqual(legendOf(result), legend);
    assert.deepEqual([result.complete, result.cores], [true, 2]);
  });

test("standard input is read like a file", () => {
  for (const contents of [ftraceLayouts.trace, perfData(), wrappers.zstd(perfScript)])
    assert.deepEqual(legendOf(JSON.parse(piped(contents, "cores", "-", "--format", "json").stdout)), legend);
});

test("threads get their process where the format has it", () => {
  const pids = (contents) => cores(contents).threads.map((row) => row.pid);
  for (const contents of [ftraceLayouts.tgid, perfData(), perfetto()])
    assert.deepEqual(pids(contents), [PID, PID, PID]);
  assert.deepEqual(pids(ftraceLayouts.trace), [null, null, null]);
});

test("perf's switch records count each switch once, and not the last one of a thread", () => {
  const withoutMigrations = legend.map((row) => row.map((cell, index) => (index === 4 ? null : cell)));
  assert.deepEqual(legendOf(cores(switchRecordsScript)), withoutMigrations);
  withoutMigrations[0][3] = 2;
  for (const coreWide of [false, true])
    assert.deepEqual(legendOf(cores(switchRecordsPerfData({ coreWide }))), withoutMigrations);
});

test("perf.data's topology gives distances, and --topology replaces it", () => {
  assert.deepEqual(cores(perfData()).threads[0].distance, { smt: 0, cache: 1, socket: 0, remote: 0 });
  const siblings = saved("# CPU,Core,Socket\n0,0,0\n1,0,0\n");
  assert.deepEqual(cores(perfData(), "--topology", siblings).threads[0].distance, {
    smt: 1,
    cache: 0,
    socket: 0,
    remote: 0,
  });
});

test("lost events make a result incomplete in every format", () => {
  const before = (text, marker) => text.replace(/^.*100\.008000/m, `${marker}\n$&`);
  for (const contents of [
    before(ftraceLayouts.trace, "CPU:1 [LOST 220 EVENTS]"),
    before(ftraceLayouts.instance, "side: CPU:1 [EVENTS DROPPED]"),
    before(ftraceLayouts.trace, "##### CPU 1 buffer started ####"),
    perfData({ lost: true }),
    perfetto({ lost: true }),
  ])
    assert.equal(cores(contents).complete, false);
});

test("a thread keeps its identity through a rename and an exec", () => {
  const rows = legendOf(cores(ftraceOddities, "--zoom", "-7.5ms"));
  assert.deepEqual(rows.sort(), [
    [7, "ls", 0, 1, null, 5],
    [7, "sh", 0, 1, null, 2],
  ]);
});

test("a switch that two instances hold counts once", () => {
  assert.deepEqual(legendOf(cores(ftraceLayouts.instance + ftraceLayouts.plugin)), legend);
});

test("a long text gives one result however many threads read it", () => {
  const laps = 5000;
  const lap = (_, index) => ftraceLayouts.traceWithoutFlags.replaceAll(" 100.", ` ${100 + index}.`).replace("=X", "=S");
  const long = Array.from({ length: laps }, lap).join("");
  for (const jobs of ["1", "5"]) {
    process.env.CCVIZ_JOBS = jobs;
    // From each lap to the next, A and B change cores once more.
    const totals = JSON.parse(piped(long, "cores", "-", "--format", "json").stdout).threads.map((row) => [
      row.cross_core_switches,
      row.total_switches,
    ]);
    assert.deepEqual(totals, [
      [2 * laps - 1, 3 * laps],
      [2 * laps - 1, 2 * laps],
      [0, laps],
    ]);
  }
  delete process.env.CCVIZ_JOBS;
});

function profile(contents, ...words) {
  const { total_samples: total, functions } = json("functions", saved(contents), ...words);
  const rows = functions.map((row) => [row.name, [row.module, row.inclusive_samples, row.exclusive_samples]]);
  return { total, ...Object.fromEntries(rows) };
}

test("perf script's frames keep their spaces and brackets", () => {
  assert.deepEqual(profile(sampledScript), {
    total: 2,
    main: ["server", 2, 0],
    "std::function<void (int)>::operator()": ["server", 1, 0],
    parse: ["server", 1, 1],
    "[kernel]": ["kernel", 1, 1],
  });
});

test("perf script's optional columns may each be absent", () => {
  for (const head of [
    "app 12 5.000001: cycles:",
    "app 12/13 [002] 5.000001: 99 cycles:",
    "app 12 99 cycles:",
    "app 12 5.000001:",
    "app 12 [002] U 5.000001: cycles:u:",
  ])
    assert.deepEqual(
      profile(`${head}\n\t10 leaf (/app)\n\t20 main (/app)\n`),
      { total: 1, leaf: ["app", 1, 1], main: ["app", 1, 0] },
      head,
    );
});

test("folded stacks count as many samples as they say", () => {
  const result = profile(`$ perf script | fold 2\n${folded}`);
  assert.deepEqual(
    [result.total, result.main.slice(1), result.sys_read, result.start],
    [10, [5, 0], ["kernel", 2, 2], ["libc", 5, 0]],
  );
});

test("of mixed events one is used and named, and --event picks another", () => {
  const result = profile(sampledPerfData());
  assert.deepEqual([result.total, result["[app]"], result["[lib]"]], [3, ["app", 3, 1], ["lib", 2, 2]]);
  for (const contents of [sampledPerfData(), sampledScript]) {
    assert.match(piped(contents, "functions", "-").stderr, /those of cpu-clock.*--event picks another: page-faults/);
    assert.equal(profile(contents, "--event", "page-faults").total, 1);
    assert.match(
      failure(2, "functions", saved(contents), "--event", "cycles"),
      /no samples of "cycles"; it has .*cpu-clock/,
    );
  }
  assert.match(failure(2, "functions", saved(folded), "--event", "cycles"), /leave out --event/);
});

test("with no build ids, a binary is known by its inode", () => {
  const warnings = (inode) => piped(sampledPerfData({ pipe: true, app: program, inode }), "functions", "-").stderr;
  const { ino } = statSync(program, { bigint: true });
  assert.doesNotMatch(warnings(ino), /not the build|no build id/);
  assert.match(warnings(ino + 1n), /not the build that was recorded/);
});

test("switch records with no exits are said to lack them", () => {
  const warnings = (text) => piped(text, "cores", "-", "--format", "json").stderr;
  assert.match(warnings(switchRecordsScript), /--show-task-events/);
  assert.equal(warnings(switchRecordsScript.replace(/SWITCH OUT\n$/, "EXIT(101:101):(1:1)\n")), "");
});
