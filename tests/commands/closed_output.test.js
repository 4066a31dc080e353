// Each command when its reader has gone, as with `| head`, and when its output's disk is full.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fixture, output, program, tool } from "./run.js";

const trace = fixture("server-free.dat");
const views = [
  "cores",
  "threads",
  "summary",
  "calltree",
  "functions",
  "modules",
  "info",
  "path",
  "locks",
  "blocks",
  "marks",
  "events",
  "advise",
];
const runs = [
  ["--help"],
  ["--version"],
  ...views.map((view) => [view, trace]),
  ["callers", trace, "handle_request"],
  ["source", trace, "search_index"],
  ["why", trace, "--thread", "worker-0"],
  ["sql", trace, "SELECT * FROM slices", "--format", "csv"],
  ["place", "-p", String(process.pid), "all", "--dry-run"],
  ["compare", trace, fixture("server-pinned.dat")],
  ["top", "-p", String(process.pid), "--lifetime"],
  ["report", trace, "-o", "-"],
  ...["dat", "folded", "perfetto", "pprof", "slices"].map((format) => ["export", trace, "--to", format, "-o", "-"]),
];
// These need a kernel, an idle machine or other events, write only to files, serve, or pass their output on to a program.
const others = ["record", "recover", "doctor", "tune", "flame", "view", "run", "calibrate", "interrupts", "symbolize"];

// The status is 141 where SIGPIPE ends it, as a shell reports that.
const inShell = (setup, words) => tool("sh", ["-c", `${setup}; "$@"; exit $?`, "sh", program, ...words]);
const CLOSED_PIPE = "rm -f pipe; mkfifo pipe; exec 3<> pipe > pipe 3<&-";

test("no command is forgotten here", () => {
  const listed = [...output("--help").matchAll(/^ {2}([a-z]+) {2,}/gm)].map(([, name]) => name);
  assert.ok(listed.length > 10);
  assert.deepEqual(
    listed.filter((name) => !others.includes(name) && !runs.some(([first]) => first === name)),
    [],
  );
});

for (const words of runs) {
  const name = words[0] === "export" ? `export --to ${words[3]}` : words[0];

  test(`${name} ends quietly on a closed pipe, whether or not SIGPIPE is ignored`, () => {
    for (const setup of [CLOSED_PIPE, `trap '' PIPE; ${CLOSED_PIPE}`]) {
      const { status, stderr } = inShell(setup, words);
      assert.doesNotMatch(stderr, /ccviz:|pipe/i);
      assert.ok(status === 0 || status === 141, `status ${status}`);
    }
  });

  test(`${name} fails where its output cannot be written`, () => {
    const { status, stderr } = inShell("exec > /dev/full", words);
    assert.match(stderr, /No space left/);
    assert.equal(status, 1);
  });
}
