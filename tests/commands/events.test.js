// Any kernel event: listed, filtered, summed as interrupts and exported. Times were worked out on paper, and a
// recording's fields are held to trace-cmd's.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ccviz, failure, fixture, json, output, scratch, tool } from "./run.js";

const line = (tid, core, us, text, flags = "d..2.") =>
  `  task-${tid} [00${core}] ${flags} ${(100 + us / 1e6).toFixed(6)}: ${text}\n`;

const hand = (core, us, [from, fromTid, fromPriority = 120], [to, toTid, toPriority = 120]) =>
  line(
    fromTid,
    core,
    us,
    `sched_switch: prev_comm=${from} prev_pid=${fromTid} prev_prio=${fromPriority} prev_state=S ==> ` +
      `next_comm=${to} next_pid=${toTid} next_prio=${toPriority}`,
  );

const IDLE = ["swapper", 0];

function save(name, ...lines) {
  writeFileSync(join(scratch, name), `# tracer: nop\n${lines.flat().join("")}`);
  return name;
}

const story = save(
  "story.txt",
  hand(0, 0, IDLE, ["web", 10, 125]),
  hand(1, 0, IDLE, ["a pid=7 b", 11, 49]),
  line(10, 0, 100, "softirq_entry: vec=3 [action=NET_RX]"),
  line(10, 0, 150, "irq_handler_entry: irq=41 name=eth0"),
  line(10, 0, 170, "irq_handler_exit: irq=41 ret=handled"),
  line(10, 0, 300, "softirq_exit: vec=3 [action=NET_RX]"),
  line(11, 1, 400, "block_rq_issue: 8,16 WS 4096 () 2048 + 8 [a pid=7 b]"),
  line(11, 1, 410, "sys_read(fd: 3, buf: 7f00, count: 10)"),
  line(11, 1, 420, "sys_read -> 0xfffffffffffffff5"),
  line(11, 1, 430, 'note: big=18446744073709551615 less=-5 at=0xff word=\x1b[2J"é'),
  line(11, 1, 440, "tracing_mark_write: C|11|depth|4"),
  line(11, 1, 450, "sched_process_fork: comm=a pid=11 child_comm=a child_pid=12"),
  hand(1, 500, ["a pid=7 b", 11, 49], IDLE),
  line(0, 1, 600, "irq_handler_entry: irq=40 name=nvme0q1"),
  line(0, 1, 650, "irq_handler_exit: irq=40 ret=handled"),
  line(0, 1, 700, "irq_handler_entry: irq=40 name=nvme0q1"),
  line(0, 1, 710, "irq_handler_exit: irq=40 ret=handled"),
  hand(0, 1000, ["web", 10, 125], IDLE),
);

const fieldsOf = (trace, name) => json("events", trace, "--name", name).events.map((event) => event.fields);
const timesOf = (...words) => json("events", story, ...words).events.map((event) => event.time_ns / 1000);
const sums = (...words) =>
  json("interrupts", ...words).interrupts.map((row) => [row.core, row.name, row.count, row.time_ns, row.max_ns]);

test("text gives typed fields, under the kernel's own names", () => {
  assert.deepEqual(fieldsOf(story, "block_rq_issue"), [
    { dev: (8 << 20) + 16, rwbs: "WS", bytes: 4096, cmd: "", sector: 2048, nr_sector: 8, comm: "a pid=7 b" },
  ]);
  assert.deepEqual(fieldsOf(story, "sys_*"), [{ fd: 3, buf: 0x7f00, count: 16 }, { ret: -11 }]);
  assert.deepEqual(fieldsOf(story, "softirq_exit"), [{ vec: 3, action: "NET_RX" }]);
  assert.equal(fieldsOf(story, "sched_switch")[1].next_comm, "a pid=7 b");
  assert.equal(fieldsOf(story, "note")[0].word, '\x1b[2J"é');
  assert.match(output("events", story, "--format", "json"), /"big":18446744073709551615,"less":-5,"at":255/);
  assert.match(output("events", story), /less=-5 at=0xff word=\\x1b\[2J"é\n/);
});

test("the selection, --name and --where choose events", () => {
  assert.deepEqual(timesOf("--name", "irq_*", "--core", "1", "--zoom", "650-710us"), [650, 700]);
  assert.deepEqual(timesOf("--name", "*irq*", "--thread", "web"), [100, 150, 170, 300]);
  assert.deepEqual(timesOf("--where", 'irq == 41 || name ~ "nvme*" && time_ns > 600000'), [150, 170, 700]);
  assert.deepEqual(timesOf("--where", "not (irq < 41)", "--where", "irq & 0x1"), [150, 170]);
  assert.deepEqual(timesOf("--where", "big > 9223372036854775807 and less < 0"), [430]);
  assert.deepEqual(timesOf("--name", "irq_*", "--sort", "time:desc", "--top", "2"), [710, 700]);
  assert.match(failure(1, "events", story, "--name", "irq_handler_entyr"), /did you mean 'irq_handler_entry'/);
  assert.match(failure(2, "events", story, "--where", "sectr = 1"), /did you mean 'sector'/);
  assert.match(failure(2, "events", story, "--where", "irq = eth0"), /a number takes a number/);
  assert.match(failure(2, "events", "missing.dat", "--where", "(irq = 1"), /expected '\)'/);
});

test("a recording's events are those that trace-cmd reports", () => {
  const trace = fixture("server-free.dat");
  const reported = tool("trace-cmd", ["report", "-R", "-t", trace]).stdout.matchAll(
    /-(\d+) +\[(\d+)\].* (\d+)\.(\d{9}): (sched_switch|sched_migrate_task): +(.*)/g,
  );
  const theirs = [...reported].map(([, tid, core, s, ns, name, text]) => [s * 1e9 + +ns, +core, +tid, name, text]);
  const { events } = json("events", trace, "--all", "--name", "sched_switch,sched:sched_migrate_task");
  const zero = theirs[0][0] - events[0].time_ns;
  const text = (fields) => Object.entries(fields).map((pair) => pair.join("="));
  assert.ok(theirs.length > 1000);
  assert.deepEqual(
    events.map((event) => [event.time_ns + zero, event.core, event.tid, event.name, text(event.fields).join(" ")]),
    theirs,
  );
  assert.match(ccviz("events", trace, "--count").stderr, /events of other programs are left out; --all/);
});

test("a nested interrupt counts once, and a range cuts it", () => {
  assert.deepEqual(sums(story), [
    [0, "NET_RX", 1, 180_000, 180_000],
    [1, "nvme0q1", 2, 60_000, 50_000],
    [0, "eth0", 1, 20_000, 20_000],
  ]);
  assert.deepEqual(sums(story, "--zoom", "160-200us"), [
    [0, "NET_RX", 0, 30_000, 30_000],
    [0, "eth0", 0, 10_000, 10_000],
  ]);
  assert.match(failure(1, "interrupts", fixture("server-free.dat")), /record -e irq/);
});

test("a short range of a long trace sees the interrupts that cross its edges", () => {
  const seconds = Array.from({ length: 40 }, (_, second) => [
    line(10, 0, second * 1e6, "softirq_entry: vec=3"),
    line(10, 0, second * 1e6 + 900_000, "softirq_exit: vec=3"),
  ]);
  const trace = save("long.txt", hand(0, 0, IDLE, ["web", 10]), ...seconds);
  assert.deepEqual(sums(trace, "--zoom", "20.8-21.2s"), [[0, "NET_RX", 1, 300e6, 200e6]]);
});

test("an interrupt whose exit was lost is left out, and said to be", () => {
  const trace = save(
    "lost.txt",
    hand(0, 0, IDLE, ["web", 10]),
    line(10, 0, 100, "irq_handler_entry: irq=41 name=eth0"),
    "CPU:0 [LOST 9 EVENTS]\n",
    line(10, 0, 800, "irq_handler_exit: irq=41 ret=handled"),
    line(10, 0, 900, "irq_handler_entry: irq=41 name=eth0"),
    line(10, 0, 905, "irq_handler_exit: irq=41 ret=handled"),
  );
  assert.deepEqual(sums(trace), [[0, "eth0", 1, 5000, 5000]]);
  assert.match(json("interrupts", trace).warnings.join(), /1 interrupt in or near the range had no exit/);
});

const described = (trace) =>
  json("threads", trace)
    .threads.filter((row) => row.run_ns)
    .map((row) => [row.tid, row.own_ns, row.interrupt_ns, row.policy, row.nice ?? row.rt_priority]);

test("a thread's running time is split, and its priority shown", () => {
  assert.deepEqual(described(story), [
    [10, 800_000, 200_000, "normal", 5],
    [11, 500_000, 0, "real-time", 50],
  ]);
});

for (const format of ["dat", "perfetto"]) {
  test(`an export to ${format} keeps the other events, and the priorities`, () => {
    const { status, stderr } = ccviz("export", story, "--to", format, "-o", format);
    assert.equal(status, 0, stderr);
    assert.deepEqual(sums(format), sums(story));
    assert.deepEqual(described(format), described(story));
    for (const name of ["block_rq_issue", "sys_*", "note", "irq_handler_entry"])
      assert.deepEqual(fieldsOf(format, name), fieldsOf(story, name));
    assert.deepEqual(fieldsOf(format, "print,tracing_mark_write"), [{ buf: "C|11|depth|4" }]);
    if (format === "perfetto") assert.match(stderr, /drops the fields .*softirq_entry\.action/);
    else assert.match(tool("trace-cmd", ["report", format]).stdout, /irq_handler_entry: +irq=40 name=nvme0q1/);
    output("export", format, "--to", format, "--zoom", "590us-", "--core", "1", "-o", `${format}-cut`);
    assert.deepEqual(sums(`${format}-cut`), [[1, "nvme0q1", 2, 60_000, 50_000]]);
  });
}

test("an export of a recording on another clock lists its events", () => {
  output("export", story, "--to", "dat", "-o", "first.dat");
  const bytes = readFileSync(join(scratch, "first.dat"));
  writeFileSync(join(scratch, "boot.dat"), bytes.toString("latin1").replaceAll("\0mono\0", "\0boot\0"), "latin1");
  assert.match(output("info", "boot.dat"), /Clock +boot/);
  output("export", "boot.dat", "--to", "dat", "-o", "second.dat");
  assert.deepEqual(fieldsOf("second.dat", "sched_process_fork"), [
    { parent_comm: "a", parent_pid: 11, child_comm: "a", child_pid: 12 },
  ]);
});

test("an export with no place for them says what it drops", () => {
  assert.match(ccviz("export", story, "--to", "slices").stderr, /drops the trace's 13 other events \(softirq_entry, /);
});

test("the insight names the IRQ that floods a busy thread, only where it does", () => {
  const burst = (us) => [
    line(10, 0, us, "irq_handler_entry: irq=41 name=eth0-rx-0"),
    line(10, 0, us + 20, "irq_handler_exit: irq=41 ret=handled"),
    line(10, 0, us + 21, "softirq_entry: vec=3 [action=NET_RX]"),
    line(10, 0, us + 401, "softirq_exit: vec=3 [action=NET_RX]"),
  ];
  const tick = (us) => [
    line(10, 0, us, "local_timer_entry: vector=236"),
    line(10, 0, us + 400, "local_timer_exit: vector=236"),
  ];
  const milliseconds = Array.from({ length: 200 }, (_, index) => (index < 100 ? burst : tick)(index * 1000 + 1));
  const trace = save("flood.txt", hand(0, 0, IDLE, ["web", 10]), ...milliseconds, hand(0, 2e5, ["web", 10], IDLE));
  const found = (zoom) =>
    json("summary", trace, "--zoom", zoom).insights.filter((insight) => insight.rule === "heavy_interrupts");
  const [insight] = found("0-100ms");
  assert.equal(insight.cost_ns, 40e6);
  assert.match(insight.evidence, /\(40%\).*IRQ 41 \(eth0-rx-0\) and the NET_RX/);
  assert.match(insight.advice, /\/proc\/irq\/41\/smp_affinity_list/);
  assert.deepEqual(found("100-200ms"), []);
});
