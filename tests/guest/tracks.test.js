// The tracks of kernel events and the index, on a real recording, against the kernel's counts and trace-cmd's.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { json, program, scratch, tool } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("tracks");
guest.ran("copy");
const trace = guest.path("copy.dat");
const BLOCKS = 60;

const server = spawn(program, ["view", "--no-open", trace], { stdio: ["ignore", "pipe", "ignore"] });
const address = String(await once(server.stdout, "data")).trim();
after(() => server.kill());

async function chart(tracks) {
  const query = new URLSearchParams({ view: "threads", tracks: `none,${tracks}`, columns: 4000, count: 9 });
  return (await fetch(`${address}api/tracks?${query}`)).json();
}

function report(path) {
  const { status, stdout, stderr } = tool("trace-cmd", ["report", "-i", path]);
  assert.equal(status, 0, stderr);
  return stdout;
}

// The trace as it was before its last section, whose header has the id 0xcc02 and the size of the rest.
function withoutIndex() {
  const bytes = readFileSync(trace);
  const isHeader = (at) => bytes.readUInt32LE(at) === 0xcc02 && bytes.readUInt32LE(at + 8) === bytes.length - at - 16;
  let at = bytes.length - 16;
  while (at && !isHeader(at)) at--;
  assert.ok(at, "the trace has no index");
  writeFileSync(join(scratch, "bare.dat"), bytes.subarray(0, at));
  return join(scratch, "bare.dat");
}

test("the disk's track has each write that the kernel counted", async () => {
  const writes = (name) => Number(guest.text(name).trim().split(/\s+/)[4]);
  const [disk] = (await chart("disk")).header;
  assert.equal(disk.label, "Disk 7:0");
  assert.equal(disk.spans.filter(({ name }) => name.startsWith("W")).length, writes("after") - writes("before"));
});

test("a thread's system calls have their names, and its faults a track", async () => {
  const { parts } = (await chart("syscalls,faults")).lanes.find(({ label }) => label === "dd");
  const of = (kind) => parts.find((part) => part.kind === kind);
  const writes = of("syscalls").spans.filter(({ name }) => name === "write");
  assert.ok(writes.length > 0 && writes.length + of("syscalls").left_out >= BLOCKS); // the briefest give way
  assert.equal(json("events", trace, "--name", "sys_exit", "--where", "id == 1 && ret == 65536").events.length, BLOCKS);
  const faults = report(trace).match(/ dd-\d+ .* page_fault_user: /g).length;
  assert.equal(json("events", trace, "--name", "page_fault_user").events.length, faults);
  assert.ok(of("faults"));
});

test("the recording's own index is used, and changes nothing for ccviz or trace-cmd", () => {
  assert.match(guest.ran("copy").stderr, /With the index that opens it at once, copy.dat is /);
  const bare = withoutIndex();
  const answer = (view, path, home) => {
    const env = { ...process.env, CCVIZ_CHUNK_ROWS: "100", XDG_CACHE_HOME: join(scratch, home) };
    const { status, stdout, stderr } = tool(program, [view, path, "--format", "json"], { env });
    assert.equal(status, 0, stderr);
    return stdout.replaceAll(path, "");
  };
  for (const view of ["cores", "threads", "summary", "functions", "blocks"])
    assert.equal(answer(view, trace, "unused"), answer(view, bare, "used"), view);
  assert.deepEqual(
    ["unused", "used"].map((home) => existsSync(join(scratch, home, "ccviz"))),
    [false, true],
  );
  assert.equal(report(trace), report(bare));
});
