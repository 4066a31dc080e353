// What `record --why` takes, against what workloads/lockers.c does and prints.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { json, output, scratch, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("record-waits");

function assertLocks(name, trace, releaser) {
  const [addresses, blocks] = guest
    .ran(name)
    .stdout.split("\n")
    .map((line) => line.split(" "));
  const { locks } = json("locks", trace);
  const found = addresses.map((address) => locks.find((lock) => lock.address === address));
  assert.deepEqual(
    found.map((lock) => [lock?.name, lock?.waiter_function, lock?.releaser_function]),
    ["table", "stats+0x28", null].map((symbol) => [symbol, "take", releaser]),
  );
  // Five each, unless the kernel counted more: a futex may wake for nothing, and is then waited on again.
  found.forEach(({ waits }, i) => assert.ok(waits >= 5 && waits <= Number(blocks[i]), `${waits} of ${blocks[i]}`));
}

for (const name of ["dwarf", "contained"]) {
  test(`each lock has its address, its variable, its waiter and its releaser (${name})`, () => {
    assertLocks(name, guest.path(`${name}.dat`), "give");
  });
}

test("a flight recorder's snapshot has them too", () => {
  assertLocks("snapshot", guest.path("last.1.dat"), "give");
});

test("all of that survives export --to dat", () => {
  output("export", guest.path("dwarf.dat"), "--to", "dat", "-o", "copy.dat");
  assertLocks("dwarf", join(scratch, "copy.dat"), "give");
});

test("a poll whose arguments look like a futex's is no lock", () => {
  const { blocks } = json("blocks", guest.path("dwarf.dat"), "--thread", "holder", "--top", "1000");
  const polls = blocks.filter(({ reason }) => reason === "poll");
  assert.ok(polls.length >= 15);
  assert.deepEqual(
    polls.filter(({ lock }) => lock !== null),
    [],
  );
});

test("samples reach from the kernel to main, and calls are counted", () => {
  const { functions } = json("functions", guest.path("dwarf.dat"));
  assert.ok(functions.find(({ name }) => name === "main").inclusive_samples > 0);
  assert.ok(functions.some(({ name, module }) => module === "kernel" && /^(do_syscall_64|el0_svc)$/.test(name)));
  assert.equal(functions.find(({ name }) => name === "take").call_count, 15);
});

test("interrupts come with it", () => {
  assert.ok(json("interrupts", guest.path("dwarf.dat")).interrupts.some(({ name }) => /timer/.test(name)));
});

test("frame pointers give the stacks of waits too", () => {
  guest.ran("fp");
  assert.ok(json("threads", guest.path("fp.dat"), "--thread", "waiter").threads[0].blocked.lock_ns > 0);
});

test("an ordinary user gets the waits where the kernel allows, and is told what is missing", () => {
  assertLocks("user", guest.path("user.dat"), null);
  assert.match(guest.ran("user").stderr, /no stacks of wakers, and no interrupts: they need ftrace/);
  assert.match(guest.ran("barred", 125).stderr, /--why .* needs root/);
});

test("the trace begins with the program's fork, and trace-cmd has its threads' last names", () => {
  const lines = tool("trace-cmd", ["report", "-i", guest.path("dwarf.dat")]).stdout.split("\n");
  const { tid } = json("cores", guest.path("dwarf.dat"), "--thread", "holder").threads[0];
  const exec = lines.findIndex((line) => line.includes("sched_process_exec:"));
  assert.match(lines[exec], new RegExp(`^ *holder-${tid} `));
  assert.ok(lines.some((line) => /^ *waiter-\d+ .* sched_switch:/.test(line)));
  const before = lines.slice(0, exec);
  assert.ok(before.some((line) => line.includes("task_newtask:") && line.includes(`pid=${tid} `)));
  // Its threads are started as part of setting up.
  assert.ok(!before.some((line) => line.includes("task_rename:") && line.includes("ccviz-pages")));
});
