// The story, and a few samples, as perf.data.
import { execFileSync } from "node:child_process";
import { A, B, C, events, PID, STATE_BITS, ZERO_NS } from "./story.js";

const RECORD = {
  lost: 2,
  comm: 3,
  exit: 4,
  fork: 7,
  sample: 9,
  mmap2: 10,
  switch: 14,
  coreSwitch: 15,
  deferred: 22,
  attr: 64,
  tracing: 66,
  update: 78,
  feature: 80,
  compressed: 81,
};
const SAMPLE = {
  ip: 1,
  tid: 2,
  time: 4,
  callchain: 0x20,
  cpu: 0x80,
  period: 0x100,
  raw: 0x400,
  registers: 0x1000,
  stack: 0x2000,
  identifier: 0x10000,
};
const USUAL = SAMPLE.identifier | SAMPLE.ip | SAMPLE.tid | SAMPLE.time | SAMPLE.cpu | SAMPLE.period;
const MISC = { user: 2, switchOut: 0x2000, preempted: 0x4000 };
const FEATURE = { tracing: 1, arch: 6, cores: 13, nodes: 14, caches: 20 };
const SAMPLE_ID_ALL_BIT = 18n,
  CONTEXT_KERNEL = -128,
  CONTEXT_USER = -512,
  CONTEXT_DEFERRED = -640;

const join = (...parts) => Buffer.concat(parts.flat(Infinity).map((part) => Buffer.from(part)));
const padded = (bytes, to = 8) => join(bytes, Buffer.alloc((to - (Buffer.byteLength(bytes) % to)) % to));

// The pieces of a file of one byte order.
function writer(bigEndian) {
  const integer =
    (size) =>
    (...values) =>
      join(
        values.map((value) => {
          const bytes = Buffer.from(
            BigInt.asUintN(size * 8, BigInt(value))
              .toString(16)
              .padStart(size * 2, "0"),
            "hex",
          );
          return bigEndian ? bytes : bytes.reverse();
        }),
      );
  const [u16, u32, u64] = [2, 4, 8].map(integer);
  const record = (type, misc, ...body) => join(u32(type), u16(misc, 8 + join(body).length), body);
  const origin = ({ tid, ns, core }) => join(u32(tid && PID, tid), u64(ns), u32(core, 0));
  return {
    bigEndian,
    u16,
    u32,
    u64,
    record,
    sized: (size, bytes) => join(size(Buffer.byteLength(bytes)), bytes),
    sample: (id, where, ip, period, ...rest) =>
      record(RECORD.sample, MISC.user, u64(id, ip), origin(where), u64(period), rest),
    sideRecord: (type, misc, where, ...body) => record(type, misc, body, origin(where), u64(0)),
    attr: ({ type, config, sampleType }) =>
      padded(
        join(
          u32(type, 96),
          u64(
            config,
            1,
            sampleType,
            0,
            1n << (bigEndian ? 63n - SAMPLE_ID_ALL_BIT : SAMPLE_ID_ALL_BIT),
            0,
            0,
            0,
            0,
            0x1c0,
          ),
        ),
        96,
      ),
  };
}

const formats = {
  sched_switch: [
    "char prev_comm[16]",
    "pid_t prev_pid",
    "int prev_prio",
    "long prev_state",
    "char next_comm[16]",
    "pid_t next_pid",
  ],
  sched_waking: ["char comm[16]", "pid_t pid"],
  sched_migrate_task: ["char comm[16]", "pid_t pid", "int orig_cpu", "int dest_cpu"],
};
const idOf = (kind) => Object.keys(formats).indexOf(kind) + 1;

function formatText(kind) {
  let offset = 0;
  const fields = [
    "unsigned short common_type",
    "unsigned char common_flags",
    "unsigned char common_preempt_count",
    "int common_pid",
    ...formats[kind],
  ].map((field) => {
    const size = field.endsWith("]") ? 16 : ({ char: 1, short: 2, long: 8 }[field.split(" ").at(-2)] ?? 4);
    offset += size;
    return `\tfield:${field};\toffset:${offset - size};\tsize:${size};\tsigned:1;\n`;
  });
  return `name: ${kind}\nID: ${idOf(kind)}\nformat:\n${fields.slice(0, 4).join("")}\n${fields.slice(4).join("")}\nprint fmt: ""\n`;
}

const tracingData = ({ bigEndian, u32, u64, sized }) =>
  padded(
    join(
      "\x17\x08Dtracing0.6\0",
      Uint8Array.of(bigEndian, 8),
      u32(4096),
      "header_page\0",
      sized(
        u64,
        "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n",
      ),
      "header_event\0",
      u64(0),
      u32(0, 1),
      "sched\0",
      u32(3),
      Object.keys(formats).map((kind) => sized(u64, formatText(kind))),
      u32(0, 0),
      u64(0),
    ),
  );

// Two physical cores that share a cache.
function machine({ u32, u64, sized }) {
  const string = (text) => sized(u32, padded(`${text}\0`));
  return {
    [FEATURE.arch]: string("x86_64"),
    [FEATURE.cores]: join(u32(1), string("0-1"), u32(2), string("0"), string("1")),
    [FEATURE.nodes]: join(u32(1, 0), u64(0, 0), string("0-1")),
    [FEATURE.caches]: join(u32(1, 1, 3, 64, 1, 1), ["Unified", "8M", "0-1"].map(string)),
  };
}

// Each event's id is its place in `attrs`, from 1.
function assemble(w, attrs, records, features, { pipe = false, compressed = false }) {
  const magic = w.u64(0x32454c4946524550n);
  const stream = compressed && execFileSync("zstd", { input: join(records) });
  const data = join(
    compressed
      ? [stream.subarray(0, 99), stream.subarray(99)].map((part) => w.record(RECORD.compressed, 0, part))
      : records,
  );
  if (pipe)
    return join(
      magic,
      w.u64(16),
      attrs.map((attr, index) => w.record(RECORD.attr, 0, w.attr(attr), w.u64(index + 1))),
      Object.entries(features).map(([feature, bytes]) =>
        Number(feature) === FEATURE.tracing
          ? [w.record(RECORD.tracing, 0, w.u32(bytes.length)), bytes]
          : w.record(RECORD.feature, 0, w.u64(feature), bytes),
      ),
      data,
    );
  const attrsAt = 104 + attrs.length * 8,
    dataAt = attrsAt + attrs.length * 112,
    sections = Object.values(features);
  const sectionAt = (index) => dataAt + data.length + sections.length * 16 + join(sections.slice(0, index)).length;
  return join(
    magic,
    w.u64(104, 112, attrsAt, attrs.length * 112, dataAt, data.length, 0, 0),
    w.u64(
      Object.keys(features).reduce((bits, feature) => bits | (1 << feature), 0),
      0,
      0,
      0,
    ),
    attrs.map((_, index) => w.u64(index + 1)),
    attrs.map((attr, index) => [w.attr(attr), w.u64(104 + index * 8, 8)]),
    data,
    sections.map((bytes, index) => w.u64(sectionAt(index), bytes.length)),
    sections,
  );
}

const BEFORE = { tid: 0, ns: 0, core: 0 };
const names = (w) =>
  [A, B, C].map(({ tid, name }) => w.sideRecord(RECORD.comm, 0, BEFORE, w.u32(PID, tid), padded(`${name}\0`)));
const coreByCore = [...events].sort((a, b) => b.core - a.core); // as perf empties its buffers

export function perfData(options = {}) {
  const w = writer(options.bigEndian);
  const task = ({ name, tid }) => [padded(name, 16), w.u32(tid)];
  const records = coreByCore.map((event) => {
    const fields = event.next
      ? [task(event.by), w.u32(120), w.u64(STATE_BITS[event.state]), task(event.next)]
      : [task(event.task), w.u32(event.from ?? 0, event.to ?? 0, 0, 0)];
    return w.sample(
      idOf(event.kind),
      { ...event, tid: event.by.tid },
      0,
      1,
      w.sized(w.u32, join(w.u16(idOf(event.kind), 0), w.u32(event.by.tid), fields)),
    );
  });
  if (options.lost) records.push(w.sideRecord(RECORD.lost, 0, { tid: 0, ns: ZERO_NS + 7.5e6, core: 1 }, w.u64(1, 220)));
  const attrs = Object.keys(formats).map((kind) => ({ type: 2, config: idOf(kind), sampleType: USUAL | SAMPLE.raw }));
  return assemble(w, attrs, [names(w), records], { [FEATURE.tracing]: tracingData(w), ...machine(w) }, options);
}

// A thread's own records end with its exit. A core's come in pairs, and name a dead thread -1.
export function switchRecordsPerfData(options = {}) {
  const w = writer(options.bigEndian);
  const records = coreByCore
    .filter((event) => event.next)
    .map((event) => {
      const { by, next, state } = event,
        out = MISC.switchOut | (state === "R+" ? MISC.preempted : 0);
      const as = (tid, type, misc, ...body) => w.sideRecord(type, misc, { ...event, tid }, body);
      const leaver = state === "X" ? -1 : by.tid;
      if (options.coreWide)
        return [
          as(leaver, RECORD.coreSwitch, out, w.u32(PID, next.tid)),
          as(next.tid, RECORD.coreSwitch, 0, w.u32(PID, leaver)),
        ];
      if (state === "X") return as(by.tid, RECORD.exit, 0, w.u32(PID, 1, by.tid, 1), w.u64(event.ns));
      return [by.tid ? as(by.tid, RECORD.switch, out) : [], next.tid ? as(next.tid, RECORD.switch, 0) : []];
    });
  return assemble(w, [{ type: 1, config: 9, sampleType: USUAL }], [names(w), records], machine(w), options);
}

const where = (ms) => ({ tid: B.tid, ns: ZERO_NS + ms * 1e6, core: 0 });
const mapping = (w, start, path, inode = 0) =>
  w.sideRecord(
    RECORD.mmap2,
    MISC.user,
    BEFORE,
    w.u32(PID, PID),
    w.u64(start, 0x1000, 0, 0, inode, 0),
    w.u32(5, 2),
    padded(`${path}\0`),
  );

// One page fault in "app", then three ticks of cpu-clock in it, of which two are inside "lib".
export function sampledPerfData(options = {}) {
  const w = writer(options.bigEndian);
  const sample = (id, ms, ...chain) =>
    w.sample(
      id,
      where(ms),
      chain[0],
      250000,
      w.u64(chain.length + 1, CONTEXT_USER, ...chain),
      options.dwarf ? w.u64(2, 0x7008, 0x7000, chain[0], 24, 0, 0, chain.at(-1), 24) : [],
    );
  const sampleType = USUAL | SAMPLE.callchain | (options.dwarf ? SAMPLE.registers | SAMPLE.stack : 0);
  return assemble(
    w,
    [
      { type: 1, config: 2, sampleType },
      { type: 1, config: 0, sampleType },
    ],
    [
      names(w),
      mapping(w, 0x1000, options.app ?? "/absent/app", options.inode),
      mapping(w, 0x5000, "/absent/lib"),
      w.sideRecord(RECORD.fork, 0, where(0), w.u32(PID, PID, B.tid, A.tid), w.u64(ZERO_NS)),
      sample(1, 1, 0x1010),
      sample(2, 2, 0x1010),
      sample(2, 3, 0x5010, 0x1020),
      sample(2, 4, 0x5020, 0x1020),
    ],
    machine(w),
    options,
  );
}

const CLOCK = { type: 1, config: 0, sampleType: USUAL | SAMPLE.callchain };
const chain = (w, ...words) => w.u64(words.length, ...words);

function ofApp(attrs, recordsOf) {
  const w = writer(false);
  const mappings = [mapping(w, 0x1000, "/absent/app"), mapping(w, 0x5000, "/absent/lib")];
  return assemble(w, attrs, [names(w), mappings, recordsOf(w)], machine(w), {});
}

// Two samples of cycles on one kind of core, and one on the other.
export const hybridPerfData = () =>
  ofApp(
    [4n, 8n].map((unit) => ({ type: 0, config: unit << 32n, sampleType: USUAL })),
    (w) => [1, 1, 2].map((id, ms) => w.sample(id, where(ms), 0x1010, 1000)),
  );

// Three samples in the kernel. The user frames of the first two come later, and those of the third never.
export const deferredPerfData = () =>
  ofApp([CLOCK], (w) => [
    [7, 7, 8].map((cookie, ms) =>
      w.sample(1, where(ms), -4096, 1000, chain(w, CONTEXT_KERNEL, -4096, CONTEXT_DEFERRED, cookie)),
    ),
    w.sideRecord(RECORD.deferred, 0, where(1.5), w.u64(7), chain(w, 0x5010, 0x1020)),
  ]);

// One sample, and two totals of time off a core: 1 ms in "app" and 3 ms in "lib". A newer perf puts them in `raw`.
export const offCpuPerfData = ({ raw = false } = {}) =>
  ofApp([CLOCK, { type: 1, config: 10, sampleType: USUAL | (raw ? SAMPLE.raw : SAMPLE.callchain) }], (w) => [
    w.record(RECORD.update, 0, w.u64(2, 2), padded("offcpu-time\0")),
    w.sample(1, where(1), 0x1010, 1000, chain(w, CONTEXT_USER, 0x1010)),
    [
      [0x1010, 1e6],
      [0x5010, 3e6],
    ].map(([ip, ns], index) => {
      const summary = { tid: B.tid, ns: (-1n << 32n) + BigInt(index), core: 0 },
        frames = chain(w, CONTEXT_USER, ip);
      return raw
        ? w.sample(2, summary, 0, 1, w.sized(w.u32, join(w.u32(PID, B.tid), w.u64(ns), frames, w.u64(0), w.u32(0))))
        : w.sample(2, summary, ip, ns, frames);
    }),
  ]);
