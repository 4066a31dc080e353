// Placing a running process: `place`, `tune -p`, `--emit` and `calibrate`. The kernel's /proc says where threads
// may run. Nothing here records.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { failure, json, output, program, scratch, tool } from "./run.js";

process.env.XDG_RUNTIME_DIR = process.env.XDG_CONFIG_HOME = scratch;

const listOf = (task) => readFileSync(`/proc/${task}/status`, "utf8").match(/Cpus_allowed_list:\s*(.*)/)[1];
const masksOf = (pid) =>
  readdirSync(`/proc/${pid}/task`)
    .sort((a, b) => a - b)
    .map((tid) => listOf(`${pid}/task/${tid}`));
const all = listOf("self");
const [first, last] = [all.match(/^\d+/)[0], all.match(/\d+$/)[0]];

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 3000, String(holds));
    await sleep(10);
  }
}

// Its main thread is named "idler", and is the only one with a mask of its own.
async function startServer(context) {
  const script =
    "process.title = 'idler'; process.stdin.on('data', () => require('child_process').spawn('cat')); console.log('up')";
  const server = spawn(process.execPath, ["-e", script]);
  context.after(() => server.kill());
  await once(server.stdout, "data");
  tool("taskset", ["-pc", first, String(server.pid)]);
  return { server, pid: String(server.pid), own: masksOf(server.pid) };
}

describe("with two cores", { skip: availableParallelism() < 2 && "this machine has one core" }, () => {
  test("place changes nothing on a dry run, and --undo restores the first masks after two placements", async (context) => {
    const { pid, own } = await startServer(context);
    const { threads } = json("place", "-p", pid, `idler=${last}`, "--dry-run");
    assert.deepEqual(
      threads.map((row) => [row.own_cores, row.cores]),
      own.map((list, i) => [list, i ? null : last]),
    );
    assert.deepEqual(masksOf(pid), own);
    assert.match(failure(1, "place", "-p", pid, "--undo"), /has left no placement/);

    output("place", "-p", pid, `idler=${last}`);
    assert.deepEqual(masksOf(pid), [last, ...own.slice(1)]);
    assert.equal(json("place", "-p", pid, first).threads.length, own.length);
    assert.deepEqual(
      masksOf(pid),
      own.map(() => first),
    );
    output("place", "-p", pid, last);
    const again = json("place", "-p", pid, `idler=${first}`, "--dry-run").threads;
    assert.deepEqual([again.map((row) => row.own_cores), masksOf(pid)], [own, own.map(() => last)]);
    assert.equal(json("place", "-p", pid, "--undo").restored_threads, own.length);
    assert.deepEqual(masksOf(pid), own);
  });

  test("--follow places a later child, and --undo frees it", async (context) => {
    const { server, pid } = await startServer(context);
    const follower = spawn(program, ["place", "-p", pid, `cat=${last}`, "--follow"]);
    context.after(() => follower.kill());
    await once(follower.stdout, "data");
    assert.match(failure(1, "place", "-p", pid, first), /another ccviz is placing/);
    server.stdin.write("\n");
    const child = () => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim();
    await until(() => child() && listOf(child()) === last);
    follower.kill("SIGINT");
    await once(follower, "exit");
    output("place", "-p", pid, "--undo");
    assert.equal(listOf(child()), first);
  });

  const TUNE = ["--no-record", "--only", "--place", last, "--settle", "0s"];

  for (const signal of ["SIGINT", "SIGKILL"])
    test(`tune -p goes on after Ctrl-Z, and leaves nothing pinned after ${signal}`, async (context) => {
      const { pid, own } = await startServer(context);
      const gauge = ["--metric-command", "echo 1", "--metric-kind", "gauge", "--warmup", "0", "--period", "500ms"];
      const tuner = spawn(program, ["tune", "-p", pid, ...TUNE, ...gauge]);
      let said = "";
      tuner.stderr.on("data", (bytes) => (said += bytes));
      await until(() => masksOf(pid).every((list) => list === last));
      context.after(() => tuner.kill("SIGKILL"));
      tuner.kill("SIGTSTP");
      await until(() => masksOf(pid).join() === own.join());
      await until(() => masksOf(pid).every((list) => list === last));
      tuner.kill(signal);
      await once(tuner, "close");
      assert.deepEqual(masksOf(pid), own);
      assert.match(said, signal === "SIGKILL" ? /own cores back|^$/ : /interrupted/);
      assert.deepEqual(
        readdirSync(join(scratch, "ccviz-masks")).filter((name) => name.includes(`-${pid}-`)),
        [],
      );
    });

  test("tune -p finds the placement that a gauge favours, and abandons it where it is much worse", async (context) => {
    const { pid, own } = await startServer(context);
    const gauge = `grep -q 'list:.${last}$' /proc/${pid}/status && echo 'depth{p="99"} 200' || echo 'depth{p="99"} 100'`;
    const tune = (...words) =>
      json(
        "tune",
        "-p",
        pid,
        ...TUNE,
        "--period",
        "10ms",
        "--metric-command",
        gauge,
        "--metric-kind",
        "gauge",
        ...words,
      );
    const higher = tune("--higher-is-better");
    assert.deepEqual([higher.winner, higher.placements[0].change_percent], [last, 100]);
    assert.ok(higher.rounds < 10);
    assert.deepEqual(masksOf(pid), own);
    tool("sh", ["-c", higher.command]);
    assert.deepEqual(
      masksOf(pid),
      own.map(() => last),
    );
    output("place", "-p", pid, "--undo");

    const lower = tune();
    assert.deepEqual([lower.winner, lower.placements[1].verdict, lower.placements[1].runs], ["as-is", "abandoned", 1]);
  });

  test("tune -p tells a counter, and says what is wrong with a command", async (context) => {
    const { pid } = await startServer(context);
    const tune = (command) => [
      "tune",
      "-p",
      pid,
      ...TUNE,
      "--period",
      "10ms",
      "--runs",
      "1",
      "--metric-command",
      command,
    ];
    assert.match(json(...tune("date +%s%N")).explanation, /rise each second of your counter/);
    assert.match(failure(1, ...tune("echo none")), /found no number.*"none"/);
    assert.match(failure(1, ...tune("echo 7")), /did not change/);
    assert.match(failure(1, ...tune("exit 3")), /ended with status 3/);
  });

  test("the taskset script places the threads that a rule names", async (context) => {
    const { pid, own } = await startServer(context);
    writeFileSync(
      join(scratch, "place.sh"),
      output("place", `'$(touch made)=${first};id?e*=${last}`, "--emit", "taskset"),
    );
    assert.equal(tool("sh", ["place.sh", pid]).status, 0);
    assert.deepEqual(masksOf(pid), [last, ...own.slice(1)]);
    assert.equal(existsSync(join(scratch, "made")), false);
  });

  test("calibrate saves just the figures that are not noisy, and tells of lacking distances and other work", (context) => {
    const spinners = cpus().map(() => spawn("nice", ["-n19", "yes"], { stdio: "ignore" }));
    context.after(() => spinners.forEach((spinner) => spinner.kill()));
    const { status, stdout } = tool("taskset", [
      "-c",
      `${first},${last}`,
      program,
      "calibrate",
      "--format",
      "json",
      "-o",
      "map.svg",
    ]);
    assert.equal(status, 0);
    const { costs, wakes, matrix, saved_to, lacking_distances, warnings } = JSON.parse(stdout);
    if (availableParallelism() === cpus().length) assert.match(warnings[0], /other work kept the machine \d+% busy/);
    assert.equal(new Set([...lacking_distances.split(", "), ...costs.map((row) => row.distance)]).size, 4);
    assert.deepEqual([wakes.length, matrix.length, matrix[0].to[first]], [1, 2, null]);
    assert.ok(costs[0].working_set_bytes < costs[1].working_set_bytes);
    const saved = saved_to
      ? readFileSync(saved_to, "utf8")
          .match(/\d+(?= ns)/g)
          .map(Number)
      : [];
    assert.deepEqual(
      saved,
      costs.filter((row) => !row.noisy).map((row) => row.cost_ns),
    );
    assert.match(readFileSync(join(scratch, "map.svg"), "utf8"), /Wake-up Latency/);
  });
});

test("systemd takes the drop-in, and each output keeps a name within a comment", () => {
  const rules = `a\\\nExecStart=/bin/false=${first}`;
  const dropIn = output("place", rules, "--emit", "systemd");
  assert.match(dropIn, /^# Not expressed: threads named /m);
  writeFileSync(join(scratch, "placed.service"), `[Service]\nExecStart=/bin/true\n${dropIn}`);
  const { status, stderr } = tool("systemd-analyze", ["verify", "--man=no", "./placed.service"]);
  assert.deepEqual([status, stderr.split("\n").filter((line) => line.includes("placed.service"))], [0, []]);
  const code = (system) =>
    output("place", rules, "--emit", system)
      .split("\n")
      .filter((line) => line && !line.startsWith("#"));
  assert.deepEqual(code("systemd"), ["[Service]", "CPUAffinity=", `CPUAffinity=${first}`]);
  assert.deepEqual(code("docker"), [`docker update --cpuset-cpus=${first} "\${1:?give the container}"`]);
  assert.deepEqual(code("kubernetes"), ["resources:", "  requests:", '    cpu: "1"', "  limits:", '    cpu: "1"']);
  assert.doesNotMatch(code("cpuset").join("\n"), /ExecStart/);
});

test("--emit takes the cores of a larger machine, but words mean this one", () => {
  assert.match(output("place", "a=1000-1003;b=1005", "--emit", "systemd"), /^CPUAffinity=1000-1003,1005$/m);
  assert.match(output("place", "all", "--emit", "systemd"), new RegExp(`^CPUAffinity=${all}$`, "m"));
  assert.match(failure(2, "place", "cache:1000", "--emit", "systemd"), /core 1000 is not among/);
});
