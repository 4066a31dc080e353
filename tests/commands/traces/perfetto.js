// The story as a Perfetto trace. The field numbers are those of Perfetto's .proto files.
import { deflateSync } from "node:zlib";
import { inOrder, message, packed } from "./protobuf.js";
import { A, B, C, events, PID, STATE_BITS, ZERO_NS } from "./story.js";

const payloads = {
  sched_switch: ({ by, state, next }) => [
    4,
    inOrder(by.name, by.tid, 120, STATE_BITS[state], next.name, next.tid, 120),
  ],
  sched_waking: ({ task }) => [20, inOrder(task.name, task.tid, 120, 1, 1)],
  sched_migrate_task: ({ task, from, to }) => [491, inOrder(task.name, task.tid, 120, from, to)],
};
const plainEvent = (event) => [2, message([1, event.ns], [2, event.by.tid], payloads[event.kind](event))];

function compactEvents(own) {
  const switches = own.filter((event) => event.next),
    wakings = own.filter((event) => event.kind === "sched_waking");
  const names = [...new Set(own.map((event) => (event.next ?? event.task).name))];
  const column = (field, rows, value) => [field, packed(rows.map(value))];
  const delta = (event, index, rows) => event.ns - (rows[index - 1]?.ns ?? 0);
  return [
    ...own.filter((event) => event.kind === "sched_migrate_task").map(plainEvent),
    [
      4,
      message(
        ...names.map((name) => [5, name]),
        column(1, switches, delta),
        column(2, switches, (event) => STATE_BITS[event.state]),
        column(3, switches, (event) => event.next.tid),
        column(6, switches, (event) => names.indexOf(event.next.name)),
        column(7, wakings, delta),
        column(8, wakings, (event) => event.task.tid),
        column(11, wakings, (event) => names.indexOf(event.task.name)),
      ),
    ],
  ];
}

export function perfetto({ compact = false, compressed = false, lost = false, spread = false } = {}) {
  function bundle(core) {
    const own = events.filter((event) => event.core === core);
    return [
      1,
      message([1, core], [3, Number(lost && core === 1)], ...(compact ? compactEvents(own) : own.map(plainEvent))),
    ];
  }
  const tree = message(
    [1, inOrder(PID, 1, "/bin/server")],
    ...[A, B, C].map(({ tid }) => [2, message([1, tid], [3, PID])]),
  );
  const system = message([1, message([1, "Linux"], [3, "6.1.0"])], [8, 2]);
  const apart = (field) => (spread ? [field, [900, Buffer.alloc(1 << 20)]] : [field]); // by a packet that no reader knows
  const trace = message(
    ...[bundle(1), bundle(0), [2, tree], [45, system]].flatMap(apart).map((field) => [1, message(field)]),
  );
  return compressed ? message([1, message([50, deflateSync(trace)])]) : trace;
}

// A compact bundle for each millisecond of each core, which says when the one before it ended.
export function perfettoWithBundles({ withoutMs } = {}) {
  const packets = [0, 1].flatMap((core) => {
    const own = events.filter((event) => event.core === core);
    return [...new Set(own.map((event) => event.ns))]
      .map((ns, index, times) => [ns, times[index - 1] ?? 0])
      .filter(([ns]) => ns !== ZERO_NS + withoutMs * 1e6)
      .map(([ns, before]) =>
        message([1, core], [10, before], ...compactEvents(own.filter((event) => event.ns === ns))),
      );
  });
  return message(...packets.map((bundle) => [1, message([1, bundle], [42, 1])]));
}

// Four samples, on a clock that is a second behind ftrace's. The writer starts afresh before the third, and has no
// stack for the last.
export function sampledPerfetto({ earlierMs = 0 } = {}) {
  const [RAW_CLOCK, BOOT_CLOCK] = [5, 6];
  const start = [
    [13, 1],
    [59, message([58, RAW_CLOCK], [12, message([1, message([2, 1000], [4, 1])])])],
  ];
  const interned = (...names) => [
    12,
    message(
      [7, message([1, 1], ...names.map((_, index) => [2, index + 1]))],
      ...names.flatMap((name, index) => [
        [6, inOrder(index + 1, index + 1, 1, 0x10)],
        [5, inOrder(index + 1, name)],
      ]),
      [19, message([1, 1], [7, 1], [7, 2])],
      [17, inOrder(1, "bin")],
      [17, inOrder(2, "server")],
    ),
  ];
  const sample = (ms, stack) => [
    [8, ZERO_NS - 1e9 + (ms - earlierMs) * 1e6],
    [66, inOrder(1, PID, B.tid, stack)],
  ];
  const packets = [
    [[6, message([1, inOrder(BOOT_CLOCK, 5e9)], [1, inOrder(RAW_CLOCK, 4e9)])]],
    start,
    [interned("main", "_ZN3app5parseEv"), ...sample(2, 1)],
    sample(3, 1),
    start,
    [...sample(5, 1), interned("again")],
    sample(6, 9),
  ];
  return message(...packets.map((fields) => [1, message([10, 3], ...fields)]));
}
