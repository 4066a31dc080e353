// Each track, on a trace worked out on paper: as the viewer gets it, and as pictures draw it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { failure, fixture, output, program, scratch, tool } from "./run.js";
import { trackTrace } from "./track-traces.js";

const trace = trackTrace();
const server = spawn(program, ["view", "--no-open", trace], { stdio: ["ignore", "pipe", "ignore"] });
const address = String(await once(server.stdout, "data")).trim();
after(() => server.kill());

const MS = 1e6;
const get = async (route, query) => (await fetch(`${address}api/${route}?${new URLSearchParams(query)}`)).text();
const ask = async (route, query) => JSON.parse(await get(route, query));

// Ten columns of 10 ms, unless the query says otherwise.
const chart = (view, tracks, query) =>
  ask("tracks", { view, tracks, start: 0, end: 100 * MS, columns: 10, count: 9, ...query });
const lane = ({ lanes }, label) => lanes.find((each) => each.label === label);
const part = (ofLane, kind) => ofLane.parts.find((each) => each.kind === kind);
const percents = ({ heights }) => [...Buffer.from(heights, "base64")].map((level) => Math.round(level / 2.55));
const times = ({ spans }) => spans.map(({ name, start, end }) => [name, start / MS, end / MS]);
const lines = (card) => Object.fromEntries(card.lines);
const ids = Object.fromEntries((await chart("threads", "")).lanes.map(({ label, id }) => [label, id]));

function picture(...words) {
  output(words[0], trace, ...words.slice(1), "-o", "tracks.svg");
  assert.equal(tool("xmllint", ["--noout", "tracks.svg"]).status, 0);
  return readFileSync(join(scratch, "tracks.svg"), "utf8");
}

test("interrupts take their share of a core's lane, and of the lane of the thread that ran there", async () => {
  for (const where of [lane(await chart("cores", ""), "core 2"), lane(await chart("threads", ""), "fetch")]) {
    const [any, hard] = part(where, "interrupts").series.map(percents);
    assert.deepEqual(any, [0, 0, 100, 100, 0, 0, 0, 0, 0, 0]);
    assert.deepEqual(hard, [0, 0, 0, 50, 0, 0, 0, 0, 0, 0]);
  }
  const query = { view: "cores", track: "interrupts", track_id: 0, core: 2, start: 0, end: 50 * MS };
  assert.deepEqual(lines(await ask("detail", query)), { NET_RX: "15.0 ms, 30.0%", eth0: "5.00 ms, 10.0%" });
});

test("a core's frequency, idle state and run queue stand below it", async () => {
  const cores = await chart("cores", "frequency,idle,queue");
  const values = (core, kind) => [part(lane(cores, core), kind).top, percents(part(lane(cores, core), kind).series[1])];
  assert.deepEqual(values("core 0", "frequency"), ["2 GHz", [50, 50, 50, 50, 50, 100, 100, 100, 100, 100]]);
  assert.deepEqual(values("core 1", "idle"), ["2", [0, 100, 100, 100, 100, 90, 0, 0, 0, 0]]);
  assert.deepEqual(values("core 0", "queue"), ["1", [0, 0, 0, 0, 0, 0, 0, 0, 50, 0]]);
  assert.equal(part(lane(cores, "core 2"), "frequency"), undefined);
});

test("disks, counters and any other event get a track above the lanes", async () => {
  const { header } = await chart("cores", "none,disk,counters,kmal*", { columns: 100 });
  assert.deepEqual(
    header.map(({ label }) => label),
    ["Disk 8:16", "backlog", "kmalloc"],
  );
  assert.deepEqual(times(header[0]), [["WS", 5, 45]]);
  assert.equal(lines(header[0].spans[0].card).Size, "4.1 kB");
  assert.deepEqual([header[1].top, ...[1, 10, 60].map((ms) => percents(header[1].series[1])[ms])], ["12", 0, 25, 100]);
  assert.deepEqual(lines(header[2].spans[0].card), {
    ...{ Time: "0.015s", Core: "0", TID: "101" },
    ...{ bytes_req: "48", owner: "<b>" },
  });
});

test("a thread's marks, system calls and faults stand below it", async () => {
  const asking = lane(await chart("threads", "spans,syscalls,faults", { columns: 100 }), "ask");
  assert.deepEqual(asking.parts.filter(({ overlay }) => !overlay).map(times), [
    [["request", 12, 95]],
    [["futex", 19, 86]],
    [[undefined, 90, 90]],
  ]);
});

test("marks that overlap get a row each, the longest first, and follow the picked threads", async () => {
  const marks = async (query) => (await chart("cores", "none,marks", { columns: 100, ...query })).header[0].spans;
  assert.deepEqual(
    (await marks()).map(({ name, row }) => `${row} ${name}`),
    ["0 request", "1 download"],
  );
  assert.deepEqual(
    (await marks({ threads: ids.fetch })).map(({ name, row }) => `${row} ${name}`),
    ["0 download"],
  );
});

test("an async span may end on another thread", async () => {
  assert.deepEqual(times((await chart("cores", "none,async", { columns: 100 })).header[0]), [["upload", 8, 88]]);
});

test("a block is coloured and named by its reason, unless that is turned off", async () => {
  const keyOf = ({ key }) => key.map(({ label }) => label).filter((label) => /Lock|Sleeping/.test(label));
  const asking = (tracks) => chart("threads", tracks, { threads: ids.ask, columns: 1000 });
  const [detailed, plain] = [await asking(""), await asking("-reasons")];
  assert.deepEqual([keyOf(detailed), keyOf(plain)], [["Lock"], ["Sleeping"]]);
  assert.deepEqual(
    detailed.lanes[0].labels.map(({ text, from, to }) => [text, from, to]),
    [["Lock", 200, 800]],
  );
});

test("in a recording under a quota, throttling is a state of its own", () => {
  const hasThrottling = (...flags) => {
    output("threads", fixture("format-v1.dat"), ...flags, "-o", "quota.svg");
    return /\nThrottled: /.test(readFileSync(join(scratch, "quota.svg"), "utf8"));
  };
  assert.deepEqual([hasThrottling(), hasThrottling("--tracks", "-reasons")], [true, false]);
});

test("the critical path is framed, with an arrow at each wake-up", async () => {
  const path = await chart("path", "", { threads: ids.ask, columns: 100 });
  const frames = (of, label) => times(part(lane(of, label), "path")).map(([, ...range]) => range);
  assert.deepEqual(
    path.lanes.map(({ label }) => [label, ...frames(path, label)]),
    [
      ["ask", [80, 100]],
      ["fetch", [0, 60]],
      ["relay", [60, 80]],
    ],
  );
  assert.deepEqual(path.arrows[0].points, [80, 2, 80, 0, 60, 1, 60, 2]);

  const cores = await chart("cores", "path", { threads: ids.ask, columns: 100 });
  assert.deepEqual(
    cores.lanes.map(({ label }) => frames(cores, label)),
    [[[85, 100]], [[60, 80]], [[0, 60]]],
  );
  const threads = await chart("threads", "path", { threads: ids.ask });
  assert.deepEqual(
    threads.lanes.map(({ label }) => label),
    ["ask", "fetch", "relay"],
  );
});

test("the lanes of an account go down its chain", async () => {
  const why = await chart("why", "", { threads: ids.ask, columns: 100 });
  assert.deepEqual(
    why.lanes.map((each) => [each.label, ...times(part(each, "account")).map(([, ...range]) => range)]),
    [
      ["ask", [0, 20], [80, 100]],
      ["relay", [60, 80]],
      ["fetch", [20, 60]],
    ],
  );
  assert.match(picture("why", "--thread", "ask"), />relay<[^]*>fetch<[^]*arrows who woke whom/);
});

test("a wait's card names its reason, its waker, and who held its core", async () => {
  const card = (ms) => ask("detail", { view: "threads", thread: ids.ask, start: ms * MS, end: ms * MS + 1 });
  const [block, wait] = [await card(50), await card(82)];
  assert.match(lines(block).Reason, /^lock/);
  // Most of that block, the waker was blocked itself, until 60 ms.
  assert.deepEqual(block.waker, { thread: ids.relay, name: "relay", time: 80 * MS, follow: 60 * MS - 1 });
  assert.deepEqual(wait.waker, block.waker);
  assert.deepEqual(wait.lists[0], { title: "Behind", rows: [["hog", "5.00 ms on core 0"]] });
});

test("the grey band never describes a picked thread", async () => {
  const GREY = 3;
  const query = { view: "cores", core: 0, thread: 0, threads: ids.ask, start: 83 * MS, end: 100 * MS };
  const card = await ask("detail", { ...query, band: GREY });
  assert.deepEqual([card.title, lines(card).Core, lines(card).End], ["hog", "0", "0.085s"]);
});

test("the viewer saves the very picture that the command line draws", async () => {
  const range = { start: 10 * MS, end: 90 * MS, format: "svg", tracks: "all" };
  const flags = ["--zoom", "10-90ms", "--tracks", "all"];
  assert.equal(await get("save", { view: "legend", ...range }), picture("cores", ...flags));
  assert.equal(
    await get("save", { view: "threads", sort: "name", ...range }),
    picture("threads", "--sort", "name", ...flags),
  );
  for (const view of ["why", "path"])
    assert.equal(await get("save", { view, threads: ids.ask, ...range }), picture(view, "--thread", "ask", ...flags));
  assert.doesNotMatch(picture("cores", ...flags), /<b>/);
});

test("a saved picture keeps to the search and the chosen columns, and a search hides no pick", async () => {
  const svg = await get("save", { view: "threads", format: "svg", search: "102", shown: "name,run_ns" });
  assert.deepEqual(
    [/>relay</, />fetch</, />Running</, />TID</].map((text) => text.test(svg)),
    [true, false, true, false],
  );
  const csv = await get("save", { view: "legend", format: "csv", search: "rel", threads: ids.ask });
  assert.match(csv, /,ask,/);
});

test("a track that cannot be drawn is explained", () => {
  assert.match(failure(2, "cores", trace, "--tracks", "frequncy"), /did you mean frequency/);
  assert.match(failure(2, "cores", trace, "--tracks", "syscalls"), /belongs to `ccviz threads`/);
  assert.match(
    failure(1, "cores", trace, "--tracks", "samples"),
    /nothing for the track 'samples'; it has utilization/,
  );
});
