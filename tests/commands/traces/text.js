// The story, and a few samples, in each text format.
import { execFileSync } from "node:child_process";
import { deflateSync, gzipSync } from "node:zlib";
import { events, PID, STATE_BITS } from "./story.js";

const lines = (each) => events.map((event) => `${each(event)}\n`).join("");
const seconds = ({ ns }, decimals = 6) => (ns / 1e9).toFixed(decimals).padStart(decimals + 6);
const core = (event) => `[${String(event.core).padStart(3, "0")}]`;
const task = ({ by }, width = 16) =>
  `${(by.tid ? by.name : "<idle>").slice(0, width).padStart(width)}-${String(by.tid).padEnd(7)}`;
const tgid = ({ by }) => `(${by.tid ? String(PID).padStart(7) : "-------"})`;

function fields(event, { state = event.state, arrow = "==> ", spell = (name) => name } = {}) {
  const { by, next, task: other } = event;
  if (event.kind === "sched_switch")
    return (
      `prev_comm=${spell(by.name)} prev_pid=${by.tid} prev_prio=120 prev_state=${state} ${arrow}` +
      `next_comm=${spell(next.name)} next_pid=${next.tid} next_prio=120`
    );
  const where = event.kind === "sched_waking" ? "target_cpu=001" : `orig_cpu=${event.from} dest_cpu=${event.to}`;
  return `comm=${spell(other.name)} pid=${other.tid} prio=120 ${where}`;
}

const asArray = (name) => `ARRAY[${Buffer.from(name.padEnd(16, "\0")).toString("hex").match(/../g).join(", ")}]`;
const raw = (event, spell) => fields(event, { state: STATE_BITS[event.state], arrow: "", spell });
const plugin = (event) =>
  event.kind !== "sched_switch"
    ? fields(event)
    : `${event.by.name}:${event.by.tid} [120] ${event.state[0]} ==> ${event.next.name}:${event.next.tid} [120]`;
const reported = (event, text, decimals) =>
  `${task(event)} ${core(event)} ${seconds(event, decimals)}: ${`${event.kind}:`.padEnd(21)} ${text}`;
const header = `# tracer: nop\n#\n# entries-in-buffer/entries-written: ${events.length}/${events.length}   #P:2\n#\n`;

export const ftraceLayouts = {
  trace: header + lines((e) => `${task(e)} ${core(e)} d..2. ${seconds(e)}: ${e.kind}: ${fields(e)}`),
  tgid: header + lines((e) => `${task(e)} ${tgid(e)} ${core(e)} d..2 ${seconds(e)}: ${e.kind}: ${fields(e)}`),
  traceWithoutFlags: lines((e) => `<...>-${e.by.tid} ${core(e)} ${seconds(e)}: ${e.kind}: ${fields(e)}`),
  kernelLatency: lines((e) => `${task(e, 8)} ${e.core}d..2. ${e.ns / 1000}us+: ${e.kind}: ${fields(e)}`),
  plugin: `cpus=2\n${lines((e) => reported(e, plugin(e)))}`,
  raw: lines((e) => reported(e, raw(e), 9)),
  rawArrays: lines((e) => reported(e, raw(e, asArray), 9)),
  latency: lines((e) => `${task(e, 8)} ${e.core}d..2. ${seconds(e)}: ${e.kind}: ${plugin(e)}`),
  realTime: lines((e) => `${task(e)} ${core(e)} dnL.2.. ${seconds(e)}: ${e.kind}: ${fields(e)}`),
  rawFlags: lines((e) => `${task(e)} ${core(e)}-0x25 ${seconds(e)}: ${e.kind}: ${raw(e)}`),
  functionGraph: lines(
    (e) =>
      `${seconds(e)} |   ${e.core})  task-${e.by.tid}  |               |  /* ${e.kind}: ${fields(e)} */\n` +
      `${seconds(e)} |   ${e.core})  task-${e.by.tid}  |   0.521 us    |  } /* schedule */`,
  ),
  instance: lines((e) => `side: ${reported(e, plugin(e))}`),
};

// A process starts a thread, which marks a span and execs; then its core loses events.
export const ftraceOddities = `\
sh-7 [000] 1.000000: sched_switch: swapper/0:0 [120] R ==> sh:7 [120]
sh-7 [000] 1.001000: task_newtask: pid=8 comm=sh clone_flags=3d0f00 oom_score_adj=0
sh-7 [000] 1.001000: sched_process_fork: comm=sh pid=7 child_comm=sh child_pid=8
sh-7 [000] 1.001000: sched_wakeup_new: sh:8 [120] CPU:000
sh-7 [000] 1.002000: sched_switch: sh:7 [120] D|K ==> sh:8 [120]
sh-8 [000] 1.003000: tracing_mark_write: B|7|load
sh-8 [000] 1.004000: print: tracing_mark_write: E|7
sh-8 [000] 1.005000: task_rename: oldcomm=sh newcomm=ls oom_score_adj=0
ls-7 [000] 1.005000: sched_process_exec: filename=/bin/my ls pid=7 old_pid=8
ls-7 [000] 1.006000: sched_process_exit: comm=ls pid=7 prio=120 group_dead=true
ls-7 [000] 1.007000: sched_switch: ls:7 [120] x ==> swapper/0:0 [120]
CPU:0 [LOST 220 EVENTS]
cat-9 [000] 1.009000: sched_switch: cat:9 [120] S ==> swapper/0:0 [120]
`;

const scripted = (e, who = e.by) => `${who.name.padStart(16)} ${String(who.tid).padStart(5)} ${core(e)} ${seconds(e)}:`;
export const perfScript = lines((e) => `${scripted(e)} sched:${e.kind}: ${fields(e)}`);

const switchRecord = (e, who, what) => (who.tid ? `${scripted(e, who)} PERF_RECORD_SWITCH ${what}\n` : "");
export const switchRecordsScript = events
  .filter((e) => e.next)
  .map((e) => switchRecord(e, e.by, e.state === "R+" ? "OUT preempt" : "OUT") + switchRecord(e, e.next, "IN"))
  .join("");

export const sampledScript = `\
my server 410/412 [001] 5.000100:     250000 cpu-clock:u: 
\t    11a0 parse+0x10 (inlined)
\t    11a0 std::function<void (int)>::operator()+0x20 (/opt/my app (v2)/server)
\t    1200 main+0x8 (/opt/my app (v2)/server)

dd 410/413 [000] 5.000200:     250000 cpu-clock:u: 
\tffffffff81000010 [unknown] ([kernel.kallsyms])
\t    1200 main+0x8 (/opt/my app (v2)/server)

dd 410/413 [000] 5.000300:          1 page-faults:u:             1200 main+0x8 (/opt/my app (v2)/server)
`;

export const folded = "server;main;parse 3\nserver;main;read;sys_read_[k] 2\nserver;libc`start;run(int, int)_[j] 5\n";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const page = (body) => `<!DOCTYPE html>\n<html>\n<script>var sched_switch = /next_pid=/;</script>\n${body}</html>\n`;

export const wrappers = {
  gzip: (text) => gzipSync(text),
  gzipInTwoParts: (text) => Buffer.concat([gzipSync(text.slice(0, 100)), gzipSync(text.slice(100))]),
  zstd: (input) => execFileSync("zstd", { input }),
  xz: (input) => execFileSync("xz", ["-0"], { input }),
  atrace: (text) => Buffer.concat([Buffer.from("capturing trace... done\nTRACE:\n"), deflateSync(text)]),
  utf16,
  utf16BigEndian: (text) => utf16(text).swap16(),
  bareCr: (text) => text.replaceAll("\n", "\r"),
  html: (text) => page(`  <script class="trace-data" type="application/text">\n${text}  </script>\n`),
  oldHtml: (text) =>
    page(`  <script>\n  var linuxPerfData = "\\\n${text.replaceAll("\n", "\\n\\\n")}\\n";\n  </script>\n`),
  json: (text) => JSON.stringify({ traceEvents: [], systemTraceEvents: text }).replaceAll(">", "\\u003e"),
};
