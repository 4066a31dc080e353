// ccviz advise, on schedules whose best placement is plain on paper.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, output, scratch } from "./run.js";

// Two sockets, each with one cache and two physical cores of two logical ones: 0+1, 2+3 | 4+5, 6+7.
const cores = [0, 1, 2, 3, 4, 5, 6, 7];
const lscpu = (name, header, row) => {
  writeFileSync(join(scratch, name), [header, ...cores.map(row), ""].join("\n"));
  return name;
};
const twoSockets = lscpu(
  "sockets.txt",
  "# CPU,Core,Socket,Node,,L1d,L1i,L2,L3",
  (c) => `${c},${c >> 1},${c >> 2},${c >> 2},,${c >> 1},${c >> 1},${c >> 1},${c >> 2}`,
);
const hybrid = lscpu(
  "hybrid.txt",
  "CPU NODE SOCKET CORE L1d:L1i:L2:L3 ONLINE MAXMHZ",
  (c) => `${c} 0 0 ${c} ${c}:${c}:${c}:0 yes ${c < 2 ? 5000 : 3000}.0`,
);

// A schedule of 100 ms is a list of [microseconds, line].
const at = (us, core, name, tid, event) => [
  us,
  `${name}-${tid} [00${core}] d..2. ${(5 + us / 1e6).toFixed(6)}: ${event}\n`,
];
const change = (us, core, [from, fromTid], [to, toTid]) =>
  at(
    us,
    core,
    from,
    fromTid,
    `sched_switch: prev_comm=${from} prev_pid=${fromTid} prev_prio=120 prev_state=S ==> next_comm=${to} next_pid=${toTid} next_prio=120`,
  );
const IDLE = ["swapper", 0];
const stay = (thread, core, from, to) => [change(from, core, IDLE, thread), change(to, core, thread, IDLE)];
const every = (step, make) => Array.from({ length: 100_000 / step }, (_, i) => make(i * step, i)).flat();

// They take turns of `work` µs in each `step`, and each wakes the other.
const pair = (a, aCore, b, bCore, work, step) =>
  every(step, (us, i) => {
    const [self, core, other] = i % 2 ? [b, bCore, a] : [a, aCore, b];
    return [
      ...stay(self, core, us, us + work),
      at(
        us + Math.min(work, step) - 1,
        core,
        ...self,
        `sched_waking: comm=${other[0]} pid=${other[1]} prio=120 target_cpu=000`,
      ),
    ];
  });
const hopping = (thread, one, other) => every(5000, (us, i) => stay(thread, i % 2 ? other : one, us, us + 4500));

function advise(topology, schedule, ...words) {
  const edges = cores.flatMap((core) =>
    [0, 100_000].map((us) => at(us, core, ...IDLE, `cpu_idle: state=1 cpu_id=${core}`)),
  );
  const lines = [...edges, ...schedule].sort(([a], [b]) => a - b).map(([, line]) => line);
  writeFileSync(join(scratch, "schedule.txt"), lines.join(""));
  const advice = json("advise", "schedule.txt", "--topology", topology, ...words);
  for (const rule of advice.rules) assert.ok(rule.load <= rule.cores && rule.evidence, JSON.stringify(rule));
  return advice;
}

test("threads that wake each other across sockets get one cache", () => {
  const advice = advise(twoSockets, pair(["parse", 11], 0, ["store", 12], 4, 900, 1000));
  assert.equal(advice.placement, "parse=0-3;store=0-3;0-7");
  assert.match(advice.rules[0].evidence, /100% of those wake-ups left the last-level cache/);
  assert.match(advice.explanation, /hypothesis/);
});

test("the same within one cache is left to the scheduler", () => {
  const advice = advise(twoSockets, pair(["parse", 11], 0, ["store", 12], 2, 900, 1000));
  assert.deepEqual([advice.placement, advice.rules], [null, []]);
  assert.match(output("advise", "schedule.txt", "--emit", "systemd"), /^# No placement/);
});

test("a pair with short turns gets one core, whose sibling stays empty", () => {
  assert.equal(advise(twoSockets, pair(["parse", 11], 0, ["store", 12], 2, 40, 100)).placement, "parse=6;store=6;0-5");
  assert.match(output("advise", "schedule.txt", "--topology", twoSockets, "--emit", "docker"), /--cpuset-cpus=0-6 /);
});

test("a pair still takes turns where just its hand-overs overlap", () => {
  const advised = (work) => advise(twoSockets, pair(["parse", 11], 0, ["store", 12], 2, work, 20));
  const brief = advised(23);
  assert.equal(brief.placement, "parse=6;store=6;0-5");
  assert.match(brief.rules[0].evidence, /used 1\.15 cores/);
  assert.equal(advised(30).placement, null);
});

test("a busy pool stays a pool, with a physical core for each thread, within --core", () => {
  const schedule = [
    ...hopping(["worker-1", 11], 0, 4),
    ...hopping(["worker-22", 12], 1, 5),
    ...stay(["worker-main", 13], 7, 10, 20),
  ];
  assert.equal(advise(twoSockets, schedule).placement, "worker-[0-9]*=spread:4,6;0-3");
  assert.equal(advise(twoSockets, schedule, "--core", "0-5").placement, "worker-[0-9]*=spread:2,4;0-1");
  assert.equal(advise(twoSockets, schedule, "--core", "0-1").placement, null);
});

test("a busy thread gets the fast kind of core, and its name cannot break the rules", () => {
  assert.equal(advise(hybrid, stay(["a;b*", 11], 5, 0, 99_000)).placement, "a?b?=1;0,2-7");
});

test("other programs' cores are not handed out, and their load counts", () => {
  const ours = hopping(["server", 11], 0, 2);
  const neighbour = (core) => stay(["neighbour", 20 + core], core, 0, 99_000);
  const advised = (...others) => advise(twoSockets, [...ours, ...others.flat()], "--thread", "server");
  assert.equal(advised().placement, "server=6;0-5");
  assert.equal(advised(neighbour(7)).placement, "server=4;0-3,6-7");
  const crowded = advised(...[1, 3, 4, 5, 6, 7].map(neighbour));
  assert.equal(crowded.placement, null);
  assert.match(crowded.explanation, /other programs use 5\.9/);
});

test("a full machine gets no placement", () => {
  const advice = advise(
    twoSockets,
    cores.flatMap((core) => hopping([`worker-${core}`, 11 + core], core, core ^ 4)),
  );
  assert.equal(advice.placement, null);
  assert.match(advice.explanation, /needs 7\.\d of 8 cores/);
});

test("all keep off a core that a device keeps busy, but not one whose interrupts are the program's own", () => {
  const server = ["server", 11];
  const work = every(10_000, (us) => stay(server, 2, us, us + 4000));
  const during = (entry, exit) =>
    every(10_000, (us) => [at(us + 100, 2, ...server, entry), at(us + 2100, 2, ...server, exit)]);
  const device = during("irq_handler_entry: irq=41 name=eth0", "irq_handler_exit: irq=41 ret=handled");
  assert.equal(advise(twoSockets, [...work, ...device]).placement, "0-1,3-7");
  const loopback = during("softirq_entry: vec=3 [action=NET_RX]", "softirq_exit: vec=3 [action=NET_RX]");
  assert.equal(advise(twoSockets, [...work, ...loopback]).placement, null);
});

test("a pool's glob does not take along threads whose names go on", () => {
  const schedule = [
    ...hopping(["worker-1", 11], 0, 4),
    ...hopping(["worker-2", 12], 2, 6),
    ...stay(["worker-1-io", 13], 1, 10, 500),
    ...stay(["worker-2-io", 14], 1, 600, 900),
  ];
  const rules = advise(twoSockets, schedule).placement.split(";");
  assert.deepEqual(rules, ["worker-*-io=0-3", "worker-[0-9]*=spread:4,6", "0-3"]);
});

test("the kernel's own threads get no rule", () => {
  assert.match(advise(twoSockets, hopping(["worker", 11], 0, 4)).placement, /^worker=/);
  assert.equal(advise(twoSockets, hopping(["kworker/u16:2", 11], 0, 4)).placement, null);
});
