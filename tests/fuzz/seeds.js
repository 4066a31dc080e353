// Writes the fuzzers' first inputs, from the traces that the command tests make.
// usage: seeds.js CCVIZ FOLDER [TRACE.dat...]
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  deferredPerfData,
  offCpuPerfData,
  perfData,
  sampledPerfData,
  switchRecordsPerfData,
} from "../commands/traces/perf_data.js";
import { perfetto, perfettoWithBundles, sampledPerfetto } from "../commands/traces/perfetto.js";
import { pprof } from "../commands/traces/pprof.js";
import {
  folded,
  ftraceLayouts,
  ftraceOddities,
  perfScript,
  sampledScript,
  switchRecordsScript,
  wrappers,
} from "../commands/traces/text.js";

const otherEvents = [
  "sched_switch: a:1 [120] S ==> b:2 [-1]",
  "softirq_entry: vec=3 [action=NET_RX]",
  "irq_handler_entry: irq=40 name=nvme0q1",
  "irq_handler_exit: irq=40 ret=handled",
  "softirq_exit: vec=3 [action=NET_RX]",
  "block_rq_issue: 8,0 W 4096 () 100 + 8 [b]",
  "block_rq_complete: 8,0 W () 100 + 8 [0]",
  "sys_read(fd: 3, buf: 7f00)",
  "sys_read -> 0x1",
  "tracing_mark_write: C|2|depth|4",
]
  .map((text, index) => `b-2 [000] 5.00${index}000: ${text}\n`)
  .join("");

const [ccviz, seedsFolder, ...recordings] = process.argv.slice(2);
mkdirSync(seedsFolder, { recursive: true });

// As ccviz writes it, and in the two plain forms that trace-cmd makes of that.
function asTraceDats(text) {
  const exported = join(seedsFolder, "exported.dat"),
    converted = join(seedsFolder, "converted.dat");
  execFileSync(ccviz, ["export", "-", "--to", "dat", "-o", exported], { input: text, stdio: "pipe" });
  return [
    readFileSync(exported),
    ...["6", "7"].map((version) => {
      execFileSync(
        "trace-cmd",
        ["convert", "--file-version", version, "--compression", "none", "-i", exported, "-o", converted],
        { stdio: "pipe" },
      );
      return readFileSync(converted);
    }),
  ];
}

// The plain content of a section of ccviz's own, with each kind of definition and event: see docs/trace-file.md.
function ownSection() {
  const field = (number, ...bytes) => [number * 8 + 2, bytes.length, ...bytes];
  const text = (number, words) => field(number, ...Buffer.from(words));
  const event = (code, core, tid, parts, ...values) => [9, code, 0b111 | parts, core + 1, 2 * tid, 2, ...values];
  const [STACK, AMOUNT, DETAIL, OTHER_TID] = [8, 16, 32, 64];
  return Buffer.from([
    ...Buffer.from("ccviz\x01"),
    ...text(1, "main"),
    ...text(1, "0-1"),
    ...field(2, 2, 0, 0),
    ...field(3, 1, 1, 0, 7, 16),
    ...field(4, 1, 20, 0, 9, 0),
    ...field(5, 1, 1),
    ...field(5, 1, 1),
    ...field(
      7,
      ...field(1, 0, 0, 0, 0, 0, 0, 1),
      ...text(2, "0-1"),
      ...field(3, 1, 2),
      ...field(5, 1, 2, 9),
      ...field(6, 1, 5),
      ...field(7, 2, 120),
      0x98,
      1,
      1,
      0xa8,
      1,
      1,
      0xb8,
      1,
      99,
      0xf8,
      1,
      1,
    ),
    ...field(
      6,
      ...[9, 10, 11, 7].flatMap((code) => event(code, 0, 7, 0)),
      ...[4, 8, 2, 1].flatMap((code) => event(code, 0, 7, OTHER_TID, 16)),
      ...event(13, 0, 7, STACK, 1),
      ...event(12, 0, 8, STACK | AMOUNT, 2, 50),
      ...event(1, 1, 0, OTHER_TID, 14),
    ),
    ...field(
      6,
      ...[1, 2].flatMap((kind) => event(14, 0, 8, DETAIL, kind)),
      ...[15, 16, 17, 5, 6, 3].flatMap((code) => event(code, 1, 7, 0)),
    ),
  ]);
}

const scopes = [
  "",
  "api/trace",
  "api/flame?columns=50&root=1&external=1",
  "api/save?view=legend&format=csv",
  "api/save?view=cores&format=svg&dark=1",
  "api/detail?view=cores&core=1&start=2500&end=2600",
  "api/detail?view=threads&thread=1&state=1&start=9",
  "api/detail?view=functions&function=0",
  "api/detail?view=cores&track=queue&track_id=0&core=1&start=2500&end=2600",
  ...["cores", "threads", "why", "path"].map(
    (view) => `api/tracks?view=${view}&columns=20&count=9&tracks=all,-marks&threads=5&guests=6`,
  ),
  ...["cores", "threads", "summary"].map(
    (view) => `api/chart?view=${view}&columns=20&start=100&end=9000&threads=0,1-2&trace=1`,
  ),
  ...[
    "legend",
    "distance",
    "matrix",
    "residency",
    "threads",
    "names",
    "insights",
    "summary",
    "callers",
    "functions",
    "modules",
    "source",
    "compare",
  ].map((view) => `api/table?view=${view}&first=1&count=9&function=0&search=%3Cb`),
  "api/table?view=calltree&open=1,2&hot=0&find=0&unfold=1&sort=name:asc&bare=1&table=calltree",
];

const seeds = {
  dat: [
    ...[ftraceLayouts.trace, ftraceOddities].flatMap(asTraceDats),
    ownSection(),
    ...recordings.map((path) => readFileSync(path)),
  ],
  ftrace_text: [...Object.values(ftraceLayouts), ftraceOddities, otherEvents],
  perf_script: [perfScript, sampledScript, switchRecordsScript],
  folded: [folded, "a;b_[i] 1 0.25\n 2 1e3\n"],
  wrappers: Object.values(wrappers).map((wrap) => wrap(ftraceLayouts.plugin)),
  perf_data: [
    perfData(),
    perfData({ pipe: true }),
    perfData({ bigEndian: true }),
    perfData({ compressed: true, lost: true }),
    sampledPerfData(),
    deferredPerfData(),
    offCpuPerfData({ raw: true }),
    sampledPerfData({ pipe: true, dwarf: true }),
    switchRecordsPerfData(),
    switchRecordsPerfData({ coreWide: true }),
  ],
  index: [
    [0],
    [1, 0, 3, 2, 5, 0, 9],
    [1, 2, 1, 7, 2, 1, 3, 0, 6],
    [0, 1, 0, 6, 1, 4, 0, 0, 3],
    [0, 0, 1, 200, 0, 7],
  ].map((bytes) => Buffer.from(bytes)),
  pprof: [pprof(), pprof({ packed: false })],
  perfetto: [
    perfetto(),
    perfettoWithBundles(),
    sampledPerfetto(),
    perfetto({ compact: true, lost: true }),
    perfetto({ compressed: true }),
  ],
  topology: [
    "# CPU,Core,Socket,Node,,L1d,L1i,L2,L3\n0,0,0,0,,0,0,0,0\n1,0,0,0,,0,0,0,0\n2,1,1,1,,1,1,1,1\n",
    "CPU NODE SOCKET CORE L1d:L1i:L2:L3 ONLINE MAXMHZ\n0 0 0 0 0:0:0:0 yes 4800.0\n1 - - - - no -\n2 0 0 1 1:1:1:0 yes 3600.0\n",
  ],
  sql: [
    "SELECT * FROM slices s, states(s.start_ns, s.end_ns) t WHERE t.thread = s.thread OR s.core = 1",
    "SELECT * FROM legend(0, 2e9) JOIN threads USING (tid), why(NULL, 5, 'a')",
    "SELECT irq, fields FROM irq_handler_entry JOIN events USING (time_ns) WHERE time_ns > -1.5",
  ],
  condition: ['irq_*,kfree\n(irq == 0x28 || name ~ "nvme*") && !(bytes < -1)', "sched:*\nnot prev_pid & 1 or tid >= 2"],
  selection: ["1.5s-1800ms\n0-1\na*\n1\ntotal:asc", "5.5-\n0,1\n2\n[ab]\nname\n", "-500ms"],
  request: [...scopes.map((scope) => `127.0.0.1:80\n/token/${scope}`), "localhost\n/token/main.js", "[::1]\n/"],
};

for (const [target, inputs] of Object.entries(seeds)) {
  const folder = join(seedsFolder, target);
  mkdirSync(folder, { recursive: true });
  inputs.forEach((input, index) => writeFileSync(join(folder, String(index)), input));
}
