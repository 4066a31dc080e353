// What a script left behind in the guest, for the tests on the host to assert on.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../commands/run.js";

// The files of tests/guest/TOPIC.sh, which must have run to its end.
export function resultsOf(topic) {
  const path = (name) => join(process.env.GUEST_RESULTS ?? join(root, "build/guest"), topic, name);
  const text = (name) => readFileSync(path(name), "utf8");
  assert.equal(Number(text("status")), 0, `${topic}.sh failed in the guest:\n${text("log")}`);

  // What `run NAME …` saved. The command must have ended with this status.
  function ran(name, expectedStatus = 0) {
    const saved = { stdout: text(`${name}.out`), stderr: text(`${name}.err`) };
    assert.equal(Number(text(`${name}.status`)), expectedStatus, `the status of ${name}:\n${saved.stderr}`);
    return saved;
  }
  return { path, text, ran, exists: (name) => existsSync(path(name)) };
}
