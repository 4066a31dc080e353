// The index: where it is kept, and that neither it nor the chunks' size ever changes a result.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fixture, program, scratch, tool } from "./run.js";

// With these, a small trace is a large one: many chunks, little of which fits in memory.
const TINY = { CCVIZ_CHUNK_ROWS: "40", CCVIZ_MEMORY: "0.02" };

let homes = 0;

// Gives the environment for a new, empty cache, and its indexes.
function cache(more = {}) {
  const home = join(scratch, `cache-${homes++}`);
  const folder = join(home, "ccviz");
  const indexes = () => (fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => join(folder, name)) : []);
  return { env: { XDG_CACHE_HOME: home, ...TINY, ...more }, home, folder, indexes };
}

function answer(env, ...words) {
  const { status, stdout, stderr } = tool(program, words, { env: { ...process.env, ...env } });
  assert.equal(status, 0, stderr);
  return stdout;
}

const legend = (env, trace) => answer(env, "cores", trace, "--format", "json");
const plain = { CCVIZ_CACHE: "off" };

// A seeded story on four cores, with wake-ups, migrations, preemptions, a long sleeper and lost events.
function story(name, seed) {
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const running = [0, 0, 0, 0];
  const lines = ["# tracer: nop"];
  const task = (tid) => (tid ? `t${tid}` : "swapper");
  for (let step = 0, now = 1; step < 1500; step++, now += random(4) * 1e-4) {
    const core = random(4);
    const actor = running[core];
    const other = step % 700 ? 10 + random(7) : 99;
    const head = `${task(actor)}-${actor} [00${core}] d..2. ${now.toFixed(6)}:`;
    const kind = step % 700 ? random(10) : 9;
    if (step === 900) lines.push(`CPU:${core} [LOST 5 EVENTS]`);
    if (kind < 3) {
      lines.push(`${head} sched_waking: comm=t${other} pid=${other} prio=120 target_cpu=00${random(4)}`);
    } else if (kind === 3) {
      lines.push(
        `${head} sched_migrate_task: comm=t${other} pid=${other} prio=120 orig_cpu=${core} dest_cpu=${random(4)}`,
      );
    } else {
      const next = (running[core] = running.includes(other) ? 0 : other);
      lines.push(
        `${head} sched_switch: prev_comm=${task(actor)} prev_pid=${actor} prev_prio=120 prev_state=${"RSD"[random(3)]} ` +
          `==> next_comm=${task(next)} next_pid=${next} next_prio=120`,
      );
    }
  }
  fs.writeFileSync(join(scratch, name), `${lines.join("\n")}\n`);
  return join(scratch, name);
}

const trace = story("story.txt", 1);
const expected = legend(plain, trace);

const QUESTIONS = [
  ["cores", "--zoom", "0.05-0.12s", "--core", "1-2"],
  ["cores", "--matrix"],
  ["threads"],
  ["threads", "--zoom", "0.031-0.17s"],
  ["summary"],
  ["why", "--thread", "t11"],
  ["blocks"],
  ["info"],
  ["events", "--zoom", "0.1-0.11s"],
];

test("every view answers the same in one chunk, in many, and from the index", () => {
  const { env, indexes } = cache({ CCVIZ_JOBS: "3" });
  for (const [view, ...words] of QUESTIONS) {
    const ask = (settings) => answer(settings, view, trace, ...words, "--format", "json");
    const whole = ask(plain);
    assert.equal(ask(env), whole, `${view} ${words}`);
    assert.equal(ask({ ...TINY, ...plain, CCVIZ_CHUNK_ROWS: "7", CCVIZ_JOBS: "1" }), whole, `${view} ${words}`);
  }
  assert.equal(indexes().length, 1);
});

test("a recording's samples, stacks and marks come back from the index", () => {
  const { env, indexes } = cache({ CCVIZ_CHUNK_ROWS: "4" });
  const recording = fixture("format-v1.dat");
  for (const view of ["info", "info", "calltree", "summary", "marks"])
    assert.equal(answer(env, view, recording, "--format", "json"), answer(plain, view, recording, "--format", "json"));
  assert.equal(indexes().length, 1);
});

test("the index is private, and is used, not made again", () => {
  const { env, folder, indexes } = cache();
  legend(env, trace);
  const made = fs.statSync(indexes()[0]);
  assert.deepEqual([fs.statSync(folder).mode & 0o777, made.mode & 0o777], [0o700, 0o600]);
  const held = fs.openSync(indexes()[0]); // so that a new file could not get its number
  assert.equal(legend(env, trace), expected);
  assert.equal(fs.statSync(indexes()[0]).ino, made.ino);
  fs.closeSync(held);
});

test("a small trace, a pipe and CCVIZ_CACHE=off leave nothing", () => {
  const { env, home } = cache();
  legend({ XDG_CACHE_HOME: home }, trace);
  legend({ ...env, ...plain }, trace);
  const piped = tool(program, ["cores", "-", "--format", "json"], { env, input: fs.readFileSync(trace) });
  assert.equal(piped.stdout, expected);
  assert.ok(!fs.existsSync(home));
});

test("a trace that changes, though not in size or date, is read anew", () => {
  const { env, indexes } = cache();
  const changing = story("changing.txt", 1);
  fs.utimesSync(changing, 1000, 1000);
  legend(env, changing);
  fs.writeFileSync(changing, fs.readFileSync(changing, "utf8").replaceAll("t11", "u11"));
  fs.utimesSync(changing, 1000, 1000);
  assert.equal(legend(env, changing), expected.replace("t11", "u11"));
  assert.equal(indexes().length, 1);
});

test("a damaged or cut index changes no result, and is made anew", () => {
  const { env, indexes } = cache();
  const ask = (settings) => answer(settings, "threads", trace, "--format", "json");
  const right = ask(plain);
  ask(env);
  const sound = fs.readFileSync(indexes()[0]);
  const wiped = (from, to) => Buffer.from(sound).fill(0x55, Math.floor(from), Math.floor(to));
  const size = sound.length;
  for (const damaged of [wiped(size * 0.1, size * 0.3), wiped(size - 400, size - 300), sound.subarray(0, size - 1)]) {
    fs.writeFileSync(indexes()[0], damaged);
    assert.equal(ask(env), right);
    assert.ok(!fs.readFileSync(indexes()[0]).equals(damaged));
  }
});

test("a cache that cannot be made, or a disk that fills, changes no result", () => {
  assert.equal(legend({ ...TINY, XDG_CACHE_HOME: join(trace, "below-a-file") }, trace), expected);
  const { env, indexes } = cache();
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", program, "cores", trace, "--format", "json"];
  assert.equal(tool("sh", limited, { env }).stdout, expected);
  assert.deepEqual(indexes(), []);
});

test("the cache keeps to its size by dropping what was used longest ago", () => {
  const { env, folder, indexes } = cache({ CCVIZ_CACHE: "1" });
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, used] of Object.entries({ "old.index": 1000, "recent.index": 2000, "other.txt": 1 })) {
    fs.writeFileSync(join(folder, name), Buffer.alloc(600_000));
    fs.utimesSync(join(folder, name), used, used);
  }
  legend(env, trace);
  assert.equal(indexes().length, 3);
  assert.ok(!fs.existsSync(join(folder, "old.index")));
});

test("commands that start together agree, and leave one index", async () => {
  const { env, indexes } = cache();
  const outputs = [1, 2, 3, 4].map(async () => {
    const child = spawn(program, ["cores", trace, "--format", "json"], { env, stdio: ["ignore", "pipe", "ignore"] });
    const [parts] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
    return Buffer.concat(parts).toString();
  });
  assert.deepEqual(await Promise.all(outputs), Array(4).fill(expected));
  assert.equal(indexes().length, 1);
});

test("a recording's stacks, samples, marks and interrupts give the same answers a part at a time", () => {
  const recording = fixture("format-v1-why.dat");
  const { env } = cache();
  for (const view of ["interrupts", "threads", "blocks", "locks", "marks", "functions", "summary"])
    for (const zoom of [[], ["--zoom", "200-400ms"]]) {
      const words = [view, recording, ...zoom, "--format", "json"];
      assert.equal(answer(env, ...words), answer(plain, ...words), words.join(" "));
    }
  const picture = (settings) => {
    answer(settings, "cores", recording, "-o", "parts.svg");
    return fs.readFileSync(join(scratch, "parts.svg"), "utf8");
  };
  assert.match(picture(env), /Hard interrupt/);
  assert.equal(picture(env), picture(plain));
});
