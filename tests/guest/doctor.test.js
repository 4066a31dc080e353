// `ccviz doctor`. What each perf_event_paranoid allows is from the kernel's admin-guide/sysctl/kernel.rst.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultsOf } from "./results.js";

const { ran, text } = resultsOf("doctor");
const report = (name, status) => JSON.parse(ran(name, status).stdout);
const available = ({ features }) => features.filter((row) => row.available).map((row) => row.name);
const remedy = ({ features }, name) => features.find((row) => row.name === name).remedy;

test("root has everything, even where tracefs was not mounted, and the trial leaves nothing", () => {
  const root = report("root");
  assert.deepEqual(
    root.features.filter((row) => !row.available || row.remedy),
    [],
  );
  assert.equal(root.can_record, true);
  assert.equal(text("instances"), "");
});

test("a user gains with each step down of perf_event_paranoid", () => {
  const gains = [
    [3, ["topology", "top_migrations"]],
    [2, ["own_switches", "own_samples"]],
    [1, ["kernel_samples", "kernel_names"]],
    [0, ["all_samples"]],
  ];
  const expected = [];
  for (const [level, gained] of gains) {
    const user = report(`user-${level}`, level === 3 ? 1 : 0);
    expected.push(...gained);
    assert.equal(user.perf_event_paranoid, level);
    assert.deepEqual(available(user).sort(), [...expected].sort());
    assert.match(remedy(user, "all_switches"), /use sudo$/);
    for (const name of level < 3 ? gained : [])
      assert.ok(remedy(report("user-3", 1), name).includes(`sysctl kernel.perf_event_paranoid=${level}`), name);
  }
});

test("record agrees with it", () => {
  assert.match(ran("record-3", 125).stderr, /perf_event_paranoid=2/);
  ran("record-2");
  assert.match(ran("waits-2", 125).stderr, /perf_event_paranoid=1/);
});

test("root in a sandbox is not told to use sudo", () => {
  const sandbox = report("sandbox", 1);
  assert.match(remedy(sandbox, "all_switches"), /--privileged/);
  // At Debian's level of 3, CAP_PERFMON would not be enough.
  assert.match(remedy(sandbox, "all_samples"), sandbox.perf_event_paranoid > 2 ? /SYS_ADMIN/ : /PERFMON/);
  assert.doesNotMatch(JSON.stringify(sandbox), /use sudo/);
});

test("the table gives each remedy once", () => {
  const { stdout } = ran("table", 1);
  assert.match(stdout, /^CPU samples and marks.* no +1$/m);
  assert.match(stdout, /^1\. perf events are barred/m);
  assert.equal(stdout.match(/perf_event_paranoid=2/g).length, 1);
});

test("addresses can be hidden from root too", () => {
  assert.match(ran("hidden").stdout, /^kernel_names,.*,false,.*kptr_restrict=1/m);
});
