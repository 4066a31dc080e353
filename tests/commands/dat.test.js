// trace.dat in every form, against values worked out on paper and, where it reads the form, against trace-cmd.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DatFile, OLD_STATES } from "./dat_file.js";
import { ccviz, failure, json, scratch, tool } from "./run.js";

const A = [11, "alpha"];
const B = [12, "beta"];
const START = 5e9;

function saved(bytes) {
  writeFileSync(join(scratch, "t.dat"), bytes);
  return "t.dat";
}

const rows = (legend) =>
  legend.threads.map((t) => [t.name, t.cross_core_switches, t.total_switches, t.migrations, t.run_ns]);

// alpha runs 100-400 on core 0, then 600-1000 on core 1; beta runs 400-900 on core 0. Core 2 has no event.
const story = (dat) => [
  [
    dat.page(START, [dat.event(0, "cpu_idle", {}), dat.change(100, null, A), dat.change(300, A, B)]),
    dat.page(START + 900, [dat.change(0, B, null, 1, true)]),
  ],
  [
    dat.page(START + 500, [
      dat.event(0, "sched_migrate_task", { comm: "alpha", pid: 11, dest_cpu: 1 }),
      dat.change(100, null, A),
      dat.change(400, A, null),
    ]),
  ],
  [],
];
const storyRows = [
  ["alpha", 1, 2, 1, 700],
  ["beta", 0, 1, 0, 500],
];

function peerTimes(path) {
  const lines = tool("trace-cmd", ["report", "-t", "-N", path]).stdout.matchAll(/ (\d+)\.(\d{9}): /g);
  return [...lines].map(([, seconds, ns]) => Number(seconds) * 1e9 + Number(ns));
}

const forms = [
  {},
  { version: 7 },
  { version: 7, zlib: true },
  { big: true },
  { big: true, long: 4 },
  { big: true, version: 7, zlib: true, long: 4 },
  { long: 4 },
  { pageSize: 65536 },
  { version: 7, pageSize: 16384 },
  { extraCommon: 4 },
  { commPlace: "__data_loc" },
  { commPlace: "__rel_loc" },
];
for (const form of forms) {
  test(`the form ${JSON.stringify(form)} gives the same legend`, () => {
    const dat = new DatFile(form);
    const legend = json("cores", saved(dat.bytes({ "": story(dat) })));
    assert.deepEqual(rows(legend), storyRows);
    assert.deepEqual([legend.cores, legend.complete, legend.range.end_ns], [3, true, 1001]);
    if (!form.zlib)
      assert.deepEqual(
        peerTimes("t.dat").map((ns) => ns - START),
        [0, 100, 400, 500, 600, 900, 1000],
      );
  });
}

for (const commPlace of ["__data_loc", "__rel_loc"]) {
  test(`a name is found through ${commPlace}`, () => {
    const dat = new DatFile({ commPlace });
    const page = dat.page(START, [
      dat.change(0, A, null),
      dat.event(1, "sched_migrate_task", { comm: "renamed", pid: 11 }),
    ]);
    assert.equal(json("cores", saved(dat.bytes({ "": [[page]] }))).threads[0].name, "renamed");
  });
}

for (const version of [6, 7]) {
  test(`version ${version}: the switches are found in an instance, and counted once where two hold them`, () => {
    const dat = new DatFile({ version });
    const other = [[dat.page(START - 50, [dat.event(0, "cpu_idle", {})])], [], []];
    const legend = json("cores", saved(dat.bytes({ "": other, sched: story(dat) })));
    assert.deepEqual([rows(legend), legend.range.end_ns], [storyRows, 1051]);
    const twice = json("cores", saved(dat.bytes({ "": story(dat), again: story(dat) })));
    assert.deepEqual(rows(twice), storyRows);
    assert.match(twice.warnings[0], /'again' are left out/);
  });
}

for (const big of [false, true]) {
  test(`time extends, absolute stamps and discarded records move the time (${big ? "big" : "little"}-endian)`, () => {
    const dat = new DatFile({ big });
    const records = [
      dat.change(0, null, A),
      dat.extend(3e9),
      dat.change(7, A, B),
      dat.discarded(20, 12),
      dat.change(5, B, A),
      dat.stamp(START + 4e9),
      dat.change(1, A, null),
    ];
    const legend = json("cores", saved(dat.bytes({ "": [[dat.page(START, records)]] })));
    assert.deepEqual(rows(legend), [
      ["alpha", 0, 2, null, 4e9 + 1 - 25],
      ["beta", 0, 1, null, 25],
    ]);
    assert.deepEqual(
      peerTimes("t.dat").map((ns) => ns - START),
      [0, 3e9 + 7, 3e9 + 32, 4e9 + 1],
    );
  });
}

const shifts = (dat, flags, ...columns) =>
  dat.option(
    12,
    dat.uint(8, 0),
    dat.uint(4, flags),
    dat.uint(4, 1),
    dat.uint(4, columns[0].length),
    columns.flat().map((n) => dat.uint(8, n)),
  );
const corrections = [
  ["TSC scaling", (dat) => [dat.option(14, dat.uint(4, 3 * 2 ** 29), dat.uint(4, 30), dat.uint(8, 99))], 7.5e9, 1500],
  [
    "a date and an offset",
    (dat) => [dat.option(1, Buffer.from("0x10\0")), dat.option(7, Buffer.from("-6000\0"))],
    START + 10000,
    1000,
  ],
  ["one guest shift", (dat) => [shifts(dat, 0, [0], [777], [1])], START + 777, 1000],
  [
    "interpolated guest shifts",
    (dat) => [shifts(dat, 1, [START, START + 2000], [100, 300], [1, 1])],
    START + 100,
    1100,
  ],
];
for (const [name, options, zero, length] of corrections) {
  test(`${name} corrects the times`, () => {
    const dat = new DatFile();
    const info = json(
      "info",
      saved(dat.bytes({ "": [[dat.page(START, [dat.change(0, null, A), dat.change(1000, A, null)])]] }, options(dat))),
    );
    assert.deepEqual([info.time_zero_ns, info.duration_ns], [zero, length]);
    assert.deepEqual(peerTimes("t.dat"), [zero, zero + length]);
  });
}

test("0x40 is dead or parked, as the file's own format says", () => {
  const threads = (dat) =>
    json(
      "cores",
      saved(
        dat.bytes({
          "": [[dat.page(START, [dat.change(0, A, null, 0x40), dat.change(5, null, A), dat.change(5, A, null)])]],
        }),
      ),
    ).threads.length;
  assert.equal(threads(new DatFile()), 1);
  assert.equal(threads(new DatFile({ states: OLD_STATES })), 2);
});

for (const long of [4, 8]) {
  test(`lost events are counted and make the result incomplete (${long * 8}-bit)`, () => {
    const dat = new DatFile({ long });
    const pages = [
      dat.page(START, [dat.change(0, null, A)]),
      dat.page(START + 500, [dat.change(0, A, B)], 42),
      dat.page(START + 900, [dat.change(0, B, null)], true),
    ];
    const legend = json("cores", saved(dat.bytes({ "": [pages] })));
    assert.equal(legend.complete, false);
    assert.match(legend.warnings[0], /2 gaps on core 0 \(at least 42 events lost\)/);
  });
}

test("a trace with no switches says what it holds and how to record", () => {
  const dat = new DatFile();
  const message = failure(
    1,
    "cores",
    saved(dat.bytes({ "": [[dat.page(START, [dat.event(0, "cpu_idle", {}), dat.event(1, "cpu_idle", {})])]] })),
  );
  assert.match(message, /t\.dat has no scheduler events.*2 cpu_idle.*ccviz record/);
});

test("a cut file gives its readable part with a warning, or an error that names the cut", () => {
  const dat = new DatFile();
  const bytes = dat.bytes({ "": story(dat) });
  const legend = json("cores", saved(bytes.subarray(0, bytes.length - 4096)));
  assert.deepEqual(
    [rows(legend), legend.complete],
    [
      [
        ["alpha", 0, 1, null, 300],
        ["beta", 0, 1, null, 500],
      ],
      false,
    ],
  );
  assert.match(legend.warnings[0], /cut short, in the events of core 1/);
  assert.match(
    failure(1, "cores", saved(bytes.subarray(0, 600))),
    /t\.dat: it ends inside the formats of its events, at byte 600/,
  );
});

test("a damaged page is left out, with a gap and a warning", () => {
  const dat = new DatFile();
  const cores = story(dat);
  cores[0][0].writeUInt32LE(70000, 8);
  const legend = json("cores", saved(dat.bytes({ "": cores })));
  assert.equal(legend.complete, false);
  assert.match(legend.warnings.join(), /1 gap on core 0.*1 damaged page/);
});

test("damaged format text is an error, not a crash in the parser", () => {
  const dat = new DatFile();
  const bytes = dat.bytes({ "": story(dat) });
  const damaged = (from, to) =>
    saved(Buffer.from(bytes.toString("latin1").replace(from, to.padEnd(from.length)), "latin1"));
  assert.match(
    failure(1, "cores", damaged("int next_pid;", "int [(((\"'\\;")),
    /format of sched_switch is damaged \(it has no usable field next_pid\)/,
  );
  assert.equal(
    ccviz("cores", damaged('__print_flags(REC->prev_state, "|",', "__print_flags(((? :, 1/0 ["), "--format", "json")
      .status,
    0,
  );
});

test("options that lead in a circle are refused", () => {
  const dat = new DatFile({ version: 7 });
  const bytes = dat.bytes({ "": [[]] });
  bytes.copy(bytes, bytes.length - 8, 25, 33);
  assert.match(failure(1, "cores", saved(bytes)), /limit|circle/);
});
