// A trace of 100 ms with something for every track, small enough to work out on paper.
//
//   core 0: ask 0-20, hog 70-85, ask 85-100. ask blocks at 20; relay wakes it at 80.
//   core 1: relay 0-10, relay 60-90. relay blocks at 10; fetch wakes it at 60.
//   core 2: fetch 0-65, with NET_RX from 20 to 40, and eth0 within that from 30 to 35.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./run.js";

const TIDS = { swapper: 0, ask: 101, relay: 102, fetch: 103, hog: 104 };

const line = (ms, core, name, text) =>
  `${name}-${TIDS[name]} [00${core}] d..2. ${(100 + ms / 1000).toFixed(6)}: ${text}\n`;

const change = (from, to) =>
  `sched_switch: prev_comm=${from} prev_pid=${TIDS[from]} prev_prio=120 prev_state=${from === "swapper" ? "R" : "S"} ` +
  `==> next_comm=${to} next_pid=${TIDS[to]} next_prio=120`;

const switches = [
  [0, 0, "swapper", "ask"],
  [0, 1, "swapper", "relay"],
  [0, 2, "swapper", "fetch"],
  [10, 1, "relay", "swapper"],
  [20, 0, "ask", "swapper"],
  [60, 1, "swapper", "relay"],
  [65, 2, "fetch", "swapper"],
  [70, 0, "swapper", "hog"],
  [85, 0, "hog", "ask"],
  [90, 1, "relay", "swapper"],
  [100, 0, "ask", "swapper"],
].map(([ms, core, from, to]) => [ms, core, from, change(from, to)]);

const others = [
  [60, 2, "fetch", "sched_waking: comm=relay pid=102 prio=120 target_cpu=001"],
  [80, 1, "relay", "sched_waking: comm=ask pid=101 prio=120 target_cpu=000"],
  [20, 2, "fetch", "softirq_entry: vec=3 [action=NET_RX]"],
  [30, 2, "fetch", "irq_handler_entry: irq=41 name=eth0"],
  [35, 2, "fetch", "irq_handler_exit: irq=41 ret=handled"],
  [40, 2, "fetch", "softirq_exit: vec=3 [action=NET_RX]"],
  [1, 0, "ask", "cpu_frequency: state=1000000 cpu_id=0"],
  [50, 2, "fetch", "cpu_frequency: state=2000000 cpu_id=0"],
  [11, 1, "swapper", "cpu_idle: state=1 cpu_id=1"],
  [59, 1, "swapper", "cpu_idle: state=4294967295 cpu_id=1"],
  [5, 1, "relay", "block_rq_issue: 8,16 WS 4096 () 2048 + 8 [relay]"],
  [45, 2, "fetch", "block_rq_complete: 8,16 WS () 2048 + 8 [0]"],
  [19, 0, "ask", "sys_enter_futex: uaddr: 0x00001000, op: 0x00000080"],
  [86, 0, "ask", "sys_exit_futex: 0x0"],
  [90, 0, "ask", "page_fault_user: address=0x7f00 ip=0x401000 error_code=0x6"],
  [15, 0, "ask", "kmalloc: bytes_req=48 owner=<b>"],
  [12, 0, "ask", "tracing_mark_write: B|101|request"],
  [95, 0, "ask", "tracing_mark_write: E|101"],
  [12, 2, "fetch", "tracing_mark_write: B|103|download"],
  [62, 2, "fetch", "tracing_mark_write: E|103"],
  [8, 0, "ask", "tracing_mark_write: S|101|upload|7"],
  [88, 1, "relay", "tracing_mark_write: F|101|upload|7"],
  [2, 0, "ask", "tracing_mark_write: C|101|backlog|3"],
  [50, 2, "fetch", "tracing_mark_write: C|101|backlog|12"],
];

export function trackTrace() {
  const path = join(scratch, "tracks.txt");
  const events = [...others, ...switches].sort(([a], [b]) => a - b);
  writeFileSync(path, `# tracer: nop\n${events.map((event) => line(...event)).join("")}`);
  return path;
}
