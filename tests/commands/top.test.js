// `ccviz top` on a process that holds still, so that its counters can be read twice.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { failure, json, output, program, scratch } from "./run.js";

const NAME = "=a) R (\x1b[2J\n";
const shell = spawn("sh", ["-c", 'printf %s "$0" > /proc/$$/comm; sleep 0.01; sleep 0.01; echo; read -r line', NAME]);
const pid = String(shell.pid);
const proc = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
after(() => shell.kill());
await once(shell.stdout, "data");
while (!proc("status").includes("S (sleeping)")) await sleep(10);
await sleep(50);

test("the counts of a thread's life are those in /proc", () => {
  const {
    source,
    threads: [thread, ...others],
  } = json("top", "-p", pid, "--lifetime");
  const field = (label) => new RegExp(`^${label}:\\s*(.*)$`, "m").exec(proc("status"))[1];
  assert.deepEqual([source, others, thread.name, thread.tid], ["counters", [], NAME, shell.pid]);
  assert.ok(thread.voluntary_switches > 0);
  assert.equal(
    thread.total_switches,
    Number(field("voluntary_ctxt_switches")) + Number(field("nonvoluntary_ctxt_switches")),
  );
  assert.equal(thread.affinity, field("Cpus_allowed_list"));
});

test("a duration counts only what happens in it", () => {
  const { duration_ns, threads } = json("top", "-p", pid, "--duration", "60ms", "--interval", "20ms");
  assert.ok(duration_ns >= 60e6);
  assert.deepEqual([threads[0].total_switches, threads[0].run_ns], [0, 0]);
});

test("it says what it is, and a name stays text", () => {
  const table = output("top", "-p", pid, "--lifetime");
  assert.match(table, /counters, not a trace/);
  assert.ok(!table.includes("\x1b"));
  assert.match(output("top", "-p", pid, "--lifetime", "--format", "csv"), /^name,tid,.*\n"'=a\)/);
});

test("on a terminal it is live, obeys keys and gives the screen back", { timeout: 60_000 }, async () => {
  const terminal = spawn(
    "script",
    ["-qec", `stty rows 24 cols 100; '${program}' top -p ${pid} --interval 20ms`, "/dev/null"],
    { cwd: scratch, env: { ...process.env, TERM: "xterm" } },
  );
  let shown = "";
  terminal.stdout.on("data", (bytes) => (shown += bytes));
  const closed = once(terminal, "close");
  for (const [awaited, key] of [
    ["s sort (migrations)", "s"],
    ["s sort (total_switches)", "q"],
  ]) {
    while (!shown.includes(awaited) && terminal.exitCode === null) await sleep(10);
    terminal.stdin.write(key);
  }
  assert.deepEqual(await closed, [0, null]);
  assert.match(shown.split("\x1b[?1049l")[1], /Counted over/);
  assert.ok(!shown.includes("\x1b[2J"));
});

test("a missing process and wrong flags are explained", () => {
  assert.match(failure(1, "top", "-p", "2147483647"), /no process 2147483647/);
  assert.match(failure(2, "top"), /needs a process/);
  assert.match(failure(2, "top", "-p", pid, "--duration", "100s", "--sort", "nothing"), /--sort/);
});
