// A report's engine, the viewer and the command line are asked the same seeded questions, and must agree.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync, inflateSync } from "node:zlib";
import { ccviz, failure, fixture, json, output, program, root, scratch } from "./run.js";

function seeded(seed) {
  return (below) => Math.floor(((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32) * below);
}

// Gives {contents, size, ask}. The page does the same in viewer/page/core/report_engine.js.
async function openReport(...words) {
  output("report", ...words, "-o", "report.html");
  const path = join(scratch, "report.html");
  const lines = readFileSync(path, "utf8")
    .match(/id="parts">([^<]*)/)[1]
    .trim()
    .split("\n");
  const part = (kind) =>
    inflateSync(Buffer.from(lines.find((line) => line.startsWith(`${kind} `)).split(" ")[2], "base64"));
  const system = new Proxy({}, { get: (_, name) => () => (name.startsWith("environ") ? 0 : 8) });
  const { exports } = (await WebAssembly.instantiate(part("engine"), { wasi_snapshot_preview1: system })).instance;
  function copyIn(bytes) {
    const address = exports.engine_allocate(bytes.length + 1);
    new Uint8Array(exports.memory.buffer, address).set(bytes);
    return address;
  }
  exports._initialize();
  assert.equal(exports.engine_open(copyIn(part("traces")), part("traces").length), 200);
  function ask(address) {
    exports.engine_route(copyIn(Buffer.from(address)));
    const rest = Buffer.from(exports.memory.buffer, exports.engine_body());
    return rest.toString("utf8", 0, rest.indexOf(0));
  }
  return { contents: JSON.parse(part("contents")), size: statSync(path).size, ask };
}

// The two print a real number in different digits, but it is the same number.
const parsed = (text) => (text.startsWith("{") ? JSON.parse(text) : text);

async function whileServing(words, use) {
  const server = spawn(program, ["view", "--no-open", ...words], { cwd: scratch, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const address = String((await once(server.stdout, "data"))[0]).trim();
    await use(async (route) => parsed(await (await fetch(address + route)).text()));
  } finally {
    server.kill();
  }
}

const valuesOf = ({ columns, rows }, keys) =>
  rows.map(({ values }) => keys.map((key) => values[columns.findIndex((column) => column.key === key)]));

const ON_THE_COMMAND_LINE = {
  legend: ["cores", "threads", ["tid", "name", "cross_core_switches", "total_switches", "run_ns"]],
  threads: ["threads", "threads", ["tid", "running_ns", "waiting_ns"]],
  functions: ["functions", "functions", ["name", "inclusive_samples", "exclusive_samples"]],
};

// Every view, in ranges that lie within the report's windows, with and without picks, an order and a search.
function allThreeAgree(words, report, rounds) {
  return whileServing(words, async (askViewer) => {
    const random = seeded(17);
    const { views } = await askViewer("api/views");
    const names = views.filter(({ operand, name }) => !operand && name !== "events").map(({ name }) => name);
    const tables = [...names, "insights", "matrix", "residency"].filter(
      (name) => !report.contents.withheld.includes(name),
    );
    async function both(route) {
      const answer = await askViewer(route);
      assert.deepEqual(parsed(report.ask(route)), answer, route);
      return answer;
    }
    for (let round = 0; round < rounds; round++) {
      const window = report.contents.windows[round % report.contents.windows.length];
      const start = window.start + (round ? random(window.end - window.start) : 0);
      const end = round ? start + 1 + random((window.end - start) / 4 ** random(3)) : window.end;
      const legend = await both(`api/table?view=legend&start=${start}&end=${end}&count=64`);
      const row = round % 2 ? legend.rows?.[random(legend.rows.length)] : undefined;
      const selection = `start=${start}&end=${end}&count=200${row ? `&threads=${row.id}` : ""}`;
      for (const view of tables) await both(`api/table?view=${view}&unfold=1&${selection}`);
      await both(`api/table?view=threads&sort=name&search=${["*e*", "W", "1"][random(3)]}&${selection}`);
      for (const view of ["cores", "threads"]) await both(`api/tracks?view=${view}&columns=64&${selection}`);
      await both(`api/flame?columns=400&${selection}`);
      if (row) await both(`api/detail?view=threads&thread=${row.id}&start=${start}&end=${end}`);
      const picks = row ? ["--thread", String(valuesOf({ ...legend, rows: [row] }, ["tid"]))] : [];
      for (const [view, [command, table, keys]] of Object.entries(ON_THE_COMMAND_LINE)) {
        const answer = parsed(report.ask(`api/table?view=${view}&${selection}`));
        if (!answer.rows || round > 3) continue;
        const zoom = window.end > 1 ? ["--zoom", `${start}ns-${end}ns`] : [];
        const printed = json(command, words[0], ...zoom, ...picks)[table].slice(0, 200);
        assert.deepEqual(
          valuesOf(answer, keys),
          printed.map((each) => keys.map((key) => each[key])),
        );
      }
    }
  });
}

test("on a recording, the report, the viewer and the command line agree", async () => {
  const words = [fixture("server-free.dat")];
  const report = await openReport(...words);
  assert.deepEqual([report.contents.summaries, report.contents.withheld], [[], []]);
  await allThreeAgree(words, report, 8);
});

test("a report saves the viewer's pictures, though it packs their rasters in its own way", async () => {
  const words = [busyTrace(5000)];
  const report = await openReport(...words);
  const crc32 = (bytes) => gzipSync(bytes).subarray(-8).readUInt32LE();
  // After its signature and header, such a PNG is one chunk of pixels and the end.
  function pixels(encoded) {
    const png = Buffer.from(encoded, "base64");
    assert.equal(png.readUInt32BE(png.length - 16), crc32(png.subarray(37, -16)));
    return `${png.toString("hex", 0, 33)} ${crc32(inflateSync(png.subarray(41, -16)))}`;
  }
  const unpacked = (svg) => svg.replace(/(?<=image\/png;base64,)[^"]*/g, pixels);
  await whileServing(words, async (askViewer) => {
    const route = "api/save?view=threads&format=svg";
    assert.match(report.ask(route), /image\/png/);
    assert.equal(unpacked(report.ask(route)), unpacked(await askViewer(route)));
  });
});

test("a report of a selection says that it holds the rest too", () => {
  const notes = (...words) => ccviz("report", fixture("format-v1.dat"), ...words).stderr;
  assert.match(notes("--thread", "errands"), /holds the rest of the trace too/);
  assert.doesNotMatch(notes(), /the rest/);
});

test("a report at a mark's span explains that span's thread", async () => {
  const words = [fixture("server-free.dat"), "--zoom", "mark:rush#slowest"];
  const answer = parsed((await openReport(...words)).ask("api/table?view=why&table=causes&count=100"));
  const keys = ["tid", "state", "time_ns"];
  assert.deepEqual(
    valuesOf(answer, keys),
    json("why", ...words).causes.map((cause) => keys.map((key) => cause[key])),
  );
});

// Each of 16 cores is given to one of 200 threads that another has just woken, at times that do not compress.
function busyTrace(switches) {
  const random = seeded(3);
  const running = Array(16).fill(0);
  const lines = ["# tracer: nop"];
  let ns = 100e9;
  const task = (tid) => (tid ? `pool-${tid % 7}` : "swapper");
  function add(core, text) {
    const time = `${Math.floor((ns += 500 + random(20000)) / 1e9)}.${String(ns % 1e9).padStart(9, "0")}`;
    lines.push(`t-${running[core]} [${String(core).padStart(3, "0")}] d..2. ${time}: ${text}`);
  }
  for (let count = 0; count < switches; count++) {
    const [core, tid] = [random(16), 1000 + random(200)];
    const [from, to] = [running[core], running.includes(tid) ? 0 : tid];
    if (to) add(random(16), `sched_waking: comm=${task(to)} pid=${to} prio=120 target_cpu=${core}`);
    add(
      core,
      `sched_switch: prev_comm=${task(from)} prev_pid=${from} prev_prio=120 prev_state=${from ? "S" : "R"} ==> next_comm=${task(to)} next_pid=${to} next_prio=120`,
    );
    running[core] = to;
  }
  const path = join(scratch, "busy.txt");
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

test("300,000 switches fit whole in 5 MB; in less, the zoom and the insights keep their detail", async () => {
  const trace = busyTrace(300_000);
  const whole = await openReport(trace);
  assert.ok(whole.size <= 5e6, `${whole.size} bytes`);
  assert.deepEqual(whole.contents.summaries, []);
  const keys = ON_THE_COMMAND_LINE.legend[2];
  assert.deepEqual(
    valuesOf(parsed(whole.ask("api/table?view=legend&count=200")), keys),
    json("cores", trace).threads.map((thread) => keys.map((key) => thread[key])),
  );

  const words = [trace, "--zoom", "2.0-2.1s"];
  const thinned = await openReport(...words, "--max-size", "1500K");
  assert.ok(thinned.size <= 1500 * 1024, `${thinned.size} bytes`);
  assert.ok(thinned.contents.windows.some(({ start, end }) => start <= 2e9 && end >= 2.1e9));
  assert.ok(thinned.contents.summaries.length > 1);
  assert.ok(!thinned.contents.withheld.includes("threads"));
  await allThreeAgree(words, thinned, 2);
});

test("a size that leaves no room is refused", () =>
  assert.match(failure(2, "report", fixture("server-free.dat"), "--max-size", "100K"), /--max-size takes from/));

const corpus = join(root, "../shared/corpus");
for (const name of [
  "guest/lost.dat",
  "guest/exec.dat",
  "guest/sched.perf.data",
  "public/ms-sampling.pftrace",
  "public/fg-java.txt",
])
  test(`they agree on ${name}`, { skip: !existsSync(corpus) && "there is no ../shared" }, async () => {
    const words = [join(corpus, name)];
    await allThreeAgree(words, await openReport(...words), 3);
  });
