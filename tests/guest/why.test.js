// why, path, locks and their insights, on causes planted in tests/guest/workloads/stalls.c.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, output, program, root, scratch, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("why");
const MS = 1e6;
const STALL = 400 * MS;

function trace(name) {
  guest.ran(name);
  return guest.path(`${name}.dat`);
}

const scene = (name, from = "planted") => [trace(from), "--zoom", `mark:${name}`];
const named = (rows, name) => rows.find((row) => row.name === name);

// The first line of the function that has this text.
function lineOf(functionName, text) {
  const lines = readFileSync(join(root, "tests/guest/workloads/stalls.c"), "utf8").split("\n");
  const start = lines.findIndex((line) => line.includes(` void ${functionName}(`));
  return lines.findIndex((line, index) => index > start && line.includes(text)) + 1;
}

// The costliest insight of that rule. Its command must work as printed.
function expectInsight(rule, words) {
  const { insights } = json("summary", ...words);
  const found = insights.find((insight) => insight.rule === rule);
  assert.ok(found, `no ${rule}: ${JSON.stringify(insights)}`);
  const { status, stderr } = tool("sh", ["-c", found.command.replace(/^ccviz/, '"$0"'), program]);
  assert.equal(status, 0, stderr);
  return found;
}

test("a slow request is followed through two locks to the thread that slept", () => {
  const { explanation, chain, causes } = json("why", ...scene("request#slowest"));
  const at = (name, text) => `in ${name}\\(\\) at stalls.c:${lineOf(name, text)}`;
  const links = [
    `worker-0 waited .* for \`table\` ${at("lookup", "_lock(&table)")}`,
    `indexer waited .* for \`journal\` ${at("reindex", "_lock(&journal)")}`,
    `janitor slept .* ${at("flush_journal", "SLEEP")}`,
  ];
  assert.match(explanation, new RegExp(`^${links.join(" ← ")}$`));
  assert.deepEqual([chain[0].waker_function, chain[1].waker_function], ["reindex", "flush_journal"]);
  assert.deepEqual([causes[0].name, causes[0].reason], ["janitor", "timer"]);
  assert.equal(expectInsight("stall", scene("chain")).evidence, `${explanation}.`);
});

test("a wait is followed through an rwlock, a socket, a pipe and a child", () => {
  const links = [
    "browser waited .* for `catalog` in browse",
    "stocker waited .* for a socket in read_one",
    "proxy waited .* for a pipe in read_one",
    "launcher waited .* for a child process in run_job",
    "job slept .* in run_job",
  ];
  assert.match(json("why", ...scene("browse")).explanation, new RegExp(`^${links.join(".* ← ")}`));
});

test("an rwlock is one lock, though its readers and writers wait on different futexes", () => {
  const [lock] = json("locks", ...scene("relay")).locks;
  assert.deepEqual([lock.name, lock.threads, lock.releaser_function], ["catalog", 2, "restock"]);
});

test("without --why the chain has its threads, and says what is missing", () => {
  const { explanation, warnings } = json("why", ...scene("request#slowest", "plain"));
  assert.match(explanation, /^worker-0 was blocked .* ← indexer was blocked .* ← janitor was blocked /);
  assert.match(warnings.join(), /record --why/);
});

test("a lock's owner is preempted, with no mark to show it", () => {
  assert.match(expectInsight("stall", scene("inverted")).evidence, /^reader .* `config` .* ← owner .* behind hog\.$/);
  const { threads } = json("threads", ...scene("inverted"));
  assert.equal(named(threads, "owner").waited_behind.name, "hog");
  assert.equal(named(threads, "reader").blocked_by.name, "owner");
});

test("a hot mutex has its name, its waiters and its releasers", () => {
  const [lock] = json("locks", ...scene("hot")).locks;
  assert.deepEqual(
    [lock.name, lock.threads, lock.waiter_function, lock.releaser_source],
    ["counters", 3, "update_shared", `stalls.c:${lineOf("update_shared", "_unlock")}`],
  );
  assert.match(expectInsight("lock_contention", scene("hot")).title, /`counters`/);
});

test("the path points at a serial section, more than the profile does", () => {
  assert.match(expectInsight("serial_phase", scene("serial")).evidence, /worker-0 .* in merge/);
  expectInsight("serial_phase", scene("serial", "plain"));
  const share = (...flags) =>
    named(json("functions", ...scene("serial"), ...flags).functions, "merge").inclusive_percent;
  assert.ok(share("--on-path") > share());
  assert.ok(named(json("path", ...scene("serial")).functions, "merge").path_percent > 20);
});

test("an uneven barrier names the last thread", () => {
  assert.match(expectInsight("imbalance", scene("uneven")).title, /waiting for worker-1$/);
});

test("a pipeline's slow stage is the bottleneck, and most of the path", () => {
  for (const from of ["planted", "plain"]) {
    assert.match(expectInsight("bottleneck", scene("pipeline", from)).title, /^compress is/);
    assert.equal(json("path", ...scene("pipeline", from)).causes[0].name, "compress");
  }
});

test("an idle pool, sleepers and an event loop set off nothing", () => {
  const rules = ["stall", "lock_contention", "bottleneck", "imbalance", "serial_phase"];
  // A loaded host may truly keep a thread from its core.
  const isOurs = ({ rule, evidence }) => rules.includes(rule) && !/for a core|idle core/.test(evidence);
  for (const words of [scene("idle"), scene("idle", "plain"), scene("reasons")])
    assert.deepEqual(json("summary", ...words).insights.filter(isOurs), []);
  const { locks, parked_ns } = json("locks", ...scene("idle"));
  assert.ok(parked_ns > 2 * STALL && locks.every((lock) => lock.waited_ns < STALL));
});

test("each block has its reason, and the reasons add up to the blocked time", () => {
  const { threads } = json("threads", ...scene("reasons"));
  for (const reason of ["pipe", "network", "poll", "child", "timer"])
    assert.ok(
      threads.some(({ name, blocked }) => name === reason && blocked[`${reason}_ns`] > STALL / 2),
      reason,
    );
  for (const { blocked, sleeping_ns, uninterruptible_ns, stopped_ns } of threads)
    assert.equal(
      Object.values(blocked).reduce((sum, ns) => sum + ns),
      sleeping_ns + uninterruptible_ns + stopped_ns,
    );
});

test("throttled time agrees with the kernel's count, and survives an export", () => {
  const counted = 1000 * Number(/throttled_usec (\d+)/.exec(guest.text("cpu.stat"))[1]);
  const { throttled_ns } = json("threads", trace("quota"));
  assert.ok(Math.abs(throttled_ns - counted) < 0.2 * counted, `${throttled_ns} against ${counted}`);

  const copy = join(scratch, "quota.dat");
  output("export", ...scene("quota", "quota"), "--to", "dat", "-o", copy);
  const own = (...words) => named(json("threads", ...words).threads, "a").throttled_ns;
  assert.ok(Math.abs(own(copy) - own(...scene("quota", "quota"))) < 20 * MS);
  expectInsight("throttled", [copy]);
});

test("a file's lock, its writes and its faults each have their reason", () => {
  const { threads } = json("threads", trace("files"));
  for (const reason of ["lock", "disk", "memory"])
    assert.ok(named(threads, reason).blocked[`${reason}_ns`] > 0, reason);
  const [lock] = json("locks", trace("files"), "--thread", "lock").locks;
  assert.deepEqual([lock.kind, lock.waiter_function], ["file_lock", "wait_for_lock"]);
});
