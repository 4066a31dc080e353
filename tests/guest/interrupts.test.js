// Interrupts are held to the kernel's own count of them, and policies to what chrt set.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const { path, ran } = resultsOf("interrupts");
const countOnCore3 = (name) => Number(readFileSync(path(name), "utf8").trim().split(/\s+/)[4]);

test("a device's interrupts are counted on their core, and charged to the thread that ran there", () => {
  ran("flood");
  const counted = countOnCore3("after") - countOnCore3("before");
  const { interrupts, threads } = json("interrupts", path("flood.dat"), "--core", "3");
  const serial = interrupts.find(({ name }) => name === "ttyS0");
  assert.equal(serial.irq, 4);
  assert.ok(serial.count <= counted && serial.count > counted * 0.9, `${serial.count} of ${counted}`);
  assert.ok(threads.find(({ name }) => name === "spinner").interrupt_ns > 0);
});

test("each thread has the policy that chrt gave it", () => {
  ran("policies");
  const { threads } = json("threads", path("policies.dat"));
  const of = (name) => threads.find((thread) => thread.name === name);
  assert.deepEqual(
    ["fifo", "rr", "batch", "idle", "other"].map((name) => [of(name).policy, of(name).rt_priority]),
    [
      ["fifo", 50],
      ["round-robin", 7],
      ["batch", null],
      ["idle", null],
      ["normal", null],
    ],
  );
});
