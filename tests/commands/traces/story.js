// One small story, which the files beside this one write in every format. Each column is a millisecond:
//
//     core 0: A A C C C B B . .
//     core 1: . B B B A A . . A
//
// The threads' names imitate the text around them.
const thread = (tid, name) => ({ tid, name });
export const A = thread(101, "a ==> b"),
  B = thread(102, "pool-1 [003]"),
  C = thread(103, "x:1 [120] S");
export const PID = 101;
const idle = (core) => thread(0, `swapper/${core}`);

export const ZERO_NS = 100e9;
const at = (ms, core) => ({ ns: ZERO_NS + ms * 1e6, core });
const change = (ms, core, prev, state, next) => ({ ...at(ms, core), kind: "sched_switch", by: prev, state, next });

export const STATE_BITS = { R: 0, S: 1, D: 2, X: 0x10, "R+": 0x100 };

export const events = [
  change(0, 0, idle(0), "R", A),
  change(1, 1, idle(1), "R", B),
  change(2, 0, A, "S", C),
  { ...at(3, 1), kind: "sched_waking", by: B, task: A },
  { ...at(3, 1), kind: "sched_migrate_task", by: B, task: A, from: 0, to: 1 },
  change(4, 1, B, "R+", A),
  change(5, 0, C, "D", B),
  change(6, 1, A, "S", idle(1)),
  change(7, 0, B, "S", idle(0)),
  change(8, 1, idle(1), "R", A),
  change(9, 1, A, "X", idle(1)),
];

// Worked out from the picture: tid, name, cross-core switches, total switches, migrations, milliseconds run.
export const legend = [
  [A.tid, A.name, 1, 3, 1, 5],
  [B.tid, B.name, 1, 2, 0, 5],
  [C.tid, C.name, 0, 1, 0, 3],
];

export const legendOf = ({ threads }) =>
  threads.map((row) => [
    row.tid,
    row.name,
    row.cross_core_switches,
    row.total_switches,
    row.migrations,
    row.run_ns / 1e6,
  ]);
