// A service with 20 ms of every 100, under whichever version of cgroups the guest has.
import assert from "node:assert/strict";
import { test } from "node:test";
import { json } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("record-quota");

for (const name of ["unit", "path"]) {
  test(`the service is found, and its quota is blamed (${name})`, () => {
    guest.ran(name);
    assert.deepEqual(
      json("cores", guest.path(`${name}.dat`)).threads.map((thread) => thread.name),
      ["shares"],
    );
    const rules = json("summary", guest.path(`${name}.dat`)).insights.map(({ rule }) => rule);
    assert.ok(rules.includes("throttled") && !rules.includes("noisy_neighbour"), rules.join());
  });
}

test("a cgroup is sampled", () => {
  assert.ok(json("functions", guest.path("path.dat")).functions.some(({ name }) => name === "half"));
});

test("--why sees refills of the quota, and never more than the kernel counted", () => {
  const { count } = json("info", guest.path("unit.dat")).events.find(({ name }) => name === "quota_refill");
  assert.ok(count >= 1 && count <= Number(/nr_throttled (\d+)/.exec(guest.text("cpu.stat"))[1]), `${count} refills`);
});
