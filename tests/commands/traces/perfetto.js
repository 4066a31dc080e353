// The story as a Perfetto trace. The field numbers are those of Perfetto's .proto files.
import { deflateSync } from "node:zlib";
import { A, B, C, events, PID, STATE_BITS } from "./story.js";

const varint = (n) => (n < 128 ? [n] : [128 + (n % 128), ...varint(Math.floor(n / 128))]);
const packed = (numbers) => Buffer.from(numbers.flatMap(varint));

// A message of [field, value] pairs, where a value is a number, a string or bytes.
const message = (...fields) =>
  Buffer.concat(
    fields.flatMap(([field, value]) =>
      typeof value === "number"
        ? [packed([field * 8, value])]
        : [packed([field * 8 + 2, Buffer.byteLength(value)]), Buffer.from(value)],
    ),
  );
const inOrder = (...values) => message(...values.map((value, index) => [index + 1, value]));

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
