// Runs the program under test as a user would, in a scratch folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.CCVIZ ?? join(root, "build/ccviz");
export const scratch = mkdtempSync(join(tmpdir(), "ccviz-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const fixture = (name) => join(root, "tests/fixtures", name);

// Gives {status, stdout, stderr}. A crash, a hang or a sanitizer's report fails the test.
export function tool(command, words, options = {}) {
  const result = spawnSync(command, words, {
    cwd: scratch,
    encoding: "utf8",
    timeout: 120_000,
    maxBuffer: 1 << 30,
    ...options,
  });
  assert.ifError(result.error);
  assert.equal(result.signal, null, `${command} ${words.join(" ")} died: ${result.stderr}`);
  assert.doesNotMatch(String(result.stderr), /Sanitizer|runtime error/);
  return result;
}

export const ccviz = (...words) => tool(program, words);

// The standard output of a run that must succeed.
export function output(...words) {
  const { status, stdout, stderr } = ccviz(...words);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const json = (...words) => JSON.parse(output(...words, "--format", "json"));

// The message of a run that must end with this status.
export function failure(expectedStatus, ...words) {
  const { status, stderr } = ccviz(...words);
  assert.equal(status, expectedStatus, stderr);
  return stderr;
}
