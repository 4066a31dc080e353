// Output never harms: links and devices stay, inputs are not overwritten, and nothing half written is left.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdtempSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { fixture, output, program, scratch, tool } from "./run.js";
import { saved } from "./traces/saved.js";
import { ftraceLayouts } from "./traces/text.js";

const trace = saved(ftraceLayouts.trace);
const slices = output("export", trace, "--to", "slices");

// Runs a line of bash in an empty folder, with $C for the program and $T for the trace.
function shell(line) {
  const cwd = mkdtempSync(join(scratch, "shell-"));
  const result = tool("bash", ["-c", line], { cwd, env: { ...process.env, C: program, T: trace } });
  return {
    ...result,
    cwd,
    read: (name) => readFileSync(join(cwd, name), "latin1"),
    isLink: (name) => lstatSync(join(cwd, name)).isSymbolicLink(),
  };
}

test("a descriptor, a pipe or a device is written through, by way of any link", () => {
  assert.equal(shell('"$C" export "$T" --to slices -o >(cat); wait $!').stdout, slices);
  assert.match(shell('"$C" cores "$T" --format json -o >(cat >&2) >/dev/null; wait $!').stderr, /<svg/);
  assert.match(shell('"$C" export "$T" --to csv --summary Thread -o >(cat); wait $!').stdout, /^Unique ID/);
  const appended = shell('echo before > log; ln -s /proc/self/fd/3 out; "$C" export "$T" --to slices -o out 3>>log');
  assert.deepEqual([appended.read("log"), appended.isLink("out")], [`before\n${slices}`, true]);
  const piped = shell('mkfifo pipe; ln -s pipe out; cat pipe & "$C" export "$T" --to slices -o out; wait');
  assert.deepEqual([piped.stdout, piped.isLink("out")], [slices, true]);
  const dropped = shell('ln -s /dev/null out; "$C" export "$T" --to slices -o out');
  assert.deepEqual([dropped.status, dropped.isLink("out")], [0, true]);
});

test("a link to a file stays, and the file is replaced or made", () => {
  for (const making of ["echo old > sub/file", ":"]) {
    const run = shell(
      `mkdir sub; ${making}; ln -s file sub/link; ln -s sub/link out; "$C" export "$T" --to slices -o out`,
    );
    assert.deepEqual([run.read("sub/file"), run.isLink("out"), run.isLink("sub/link")], [slices, true, true]);
  }
});

test("the trace is never overwritten, under any name", () => {
  for (const command of [
    "export - --to dat -o t.svg < t.svg",
    "export t.svg --to dat -o link.svg",
    "export t.svg --to slices >> t.svg",
    "cores t.svg -o t.svg",
    "report - -o t.svg < t.svg",
    "compare $T t.svg -o link.svg",
  ]) {
    const run = shell(`cp "$T" t.svg; ln -s t.svg link.svg; "$C" ${command}`);
    assert.match(run.stderr, /is the trace itself/, command);
    assert.equal(run.read("t.svg"), ftraceLayouts.trace);
  }
});

test("a limit on file size gives a message, and leaves the earlier file alone", () => {
  const run = shell('echo old > out.svg; ulimit -f 1; "$C" cores "$T" -o out.svg');
  assert.match(run.stderr, /cannot write out\.svg: File too large/);
  assert.deepEqual([readdirSync(run.cwd), run.read("out.svg")], [["out.svg"], "old\n"]);
});

function hasFileOpenIn(pid, folder) {
  try {
    return readdirSync(`/proc/${pid}/fd`).some((name) =>
      readlinkSync(`/proc/${pid}/fd/${name}`).startsWith(`${folder}/`),
    );
  } catch {
    return false; // it closed one meanwhile
  }
}

test("a signal in the middle of writing leaves nothing", async () => {
  const long = fixture("server-free.dat");
  for (const signal of ["SIGINT", "SIGTERM"]) {
    let interrupted = false;
    for (let tries = 0; tries < 50 && !interrupted; tries++) {
      const cwd = mkdtempSync(join(scratch, "signal-"));
      const child = spawn(program, ["export", long, "--to", "dat", "-o", "out.dat"], { cwd, stdio: "ignore" });
      const ending = once(child, "exit");
      while (child.exitCode === null && !hasFileOpenIn(child.pid, cwd)) await setImmediate();
      child.kill(signal);
      await ending;
      const left = readdirSync(cwd);
      assert.deepEqual(
        left.filter((name) => name !== "out.dat"),
        [],
      );
      interrupted = child.signalCode === signal && !left.length;
    }
    assert.ok(interrupted);
  }
});
