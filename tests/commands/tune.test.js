// `ccviz tune` and `ccviz run`, as far as they need no recording and no second core.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ccviz, failure, output, program, scratch, tool } from "./run.js";

const TUNE = ["tune", "--no-record", "--only", "--place", "all"];
const tune = (...words) => JSON.parse(output(...TUNE, "--format", "json", ...words));
const lines = (name) =>
  existsSync(join(scratch, name)) ? readFileSync(join(scratch, name), "utf8").split("\n").slice(0, -1) : [];
const living = (name) => lines(name).filter((pid) => existsSync(`/proc/${pid}`));

// A script whose nth run does the nth of these things.
const inTurn = (counter, ...steps) => [
  "--",
  "sh",
  "-c",
  `echo >> ${counter}; case $(wc -l < ${counter}) in ${steps.map((step, i) => `${i + 1}) ${step};;`).join(" ")} esac`,
];

// After one warm-up the order is as-is, all; all, as-is; all, as-is.
const scores = (counter) => inTurn(counter, ...[999, 10, 20, 21, 11, 22, 12].map((score) => `echo score ${score}`));

test("ranks by the metric in either direction, and leaves out the warm-up", () => {
  const higher = tune("--runs", "3", "--metric", "score (\\d+)", "--higher-is-better", ...scores("higher"));
  assert.deepEqual(
    higher.placements.map(({ name, runs, mean, verdict }) => [name, runs, mean, verdict]),
    [
      ["all", 3, 21, "better"],
      ["as-is", 3, 11, null],
    ],
  );
  assert.ok(Math.abs(higher.placements[0].margin - 4.303 / Math.sqrt(3)) < 0.001);
  assert.equal(higher.recorded, false);
  assert.match(higher.explanation, /Best: 'all'.*\n.*not explained/);
  assert.equal(tool("sh", ["-c", `rm higher; ${higher.command}`]).stdout, "score 999\n");

  const lower = tune("--runs", "3", "--metric", "score (\\d+)", ...scores("lower"));
  assert.deepEqual([lower.winner, lower.command, lower.placements[1].verdict], ["as-is", null, "worse"]);
});

test("a placement that fails is reported and tried no further", () => {
  const result = tune("--runs", "3", "--warmup", "0", ...inTurn("fails", ":", "echo out of luck; exit 7"));
  assert.deepEqual(
    result.placements.map(({ runs, verdict }) => [runs, verdict]),
    [
      [3, null],
      [0, "failed"],
    ],
  );
  assert.match(result.warnings[0], /'all' failed: sh ended with status 7; its last line was "out of luck"/);
});

test("a program that cannot be timed as it is gets an error that says why", () => {
  assert.match(failure(1, ...TUNE, "--", "./absent"), /cannot run \.\/absent: No such file/);
  assert.match(failure(1, ...TUNE, "--", "sh", "-c", "kill -KILL $$"), /sh was killed/);
  assert.match(failure(1, ...TUNE, "--timeout", "50ms", "--", "sleep", "100"), /still running after the --timeout/);
  assert.match(failure(1, ...TUNE, "--metric", "p99 (.*)", "--", "echo", "p50 3"), /found no number.*"p50 3"/);
  assert.match(failure(1, ...TUNE, "--load", "sleep 100", "--", "false"), /false ended with status 1/);
  assert.match(
    failure(1, ...TUNE, "--load", "exit 4", "--load-delay", "1ms", "--", "sleep", "100"),
    /the load ended with status 4/,
  );
});

test("wrong usage is refused before anything runs", () => {
  for (const words of [
    ["--place", "w=8000"],
    ["--metric", "("],
    ["--sort", "nothing"],
    ["--higher-is-better"],
    ["--runs", "0"],
  ])
    failure(2, ...TUNE, ...words, "--", "touch", "ran");
  assert.equal(existsSync(join(scratch, "ran")), false);
});

test("the load ends each trial, and a server may print its metric as it stops", () => {
  const server = "trap 'echo served 5; exit' TERM; echo $$ >> servers; sleep 100 & echo $! >> servers; touch up; wait";
  const result = tune(
    "--runs",
    "1",
    "--warmup",
    "0",
    "--load-delay",
    "1ms",
    "--metric",
    "served .*",
    "--load",
    "until rm up; do sleep 0.01; done",
    "--",
    "sh",
    "-c",
    server,
  );
  assert.deepEqual(
    result.placements.map(({ mean }) => mean),
    [5, 5],
  );
  assert.equal(lines("servers").length, 4);
  assert.deepEqual(living("servers"), []);
});

test("Ctrl-C ranks what has ended and leaves no process, not even a daemon", async () => {
  const hang = "(setsid sleep 100 & echo $! >> hung); echo $$ >> hung; sleep 100";
  const child = spawn(program, [...TUNE, "--warmup", "0", "--format", "json", ...inTurn("stops", ":", hang)], {
    cwd: scratch,
  });
  const printed = child.stdout.toArray();
  while (lines("hung").length < 2 && child.exitCode === null) await sleep(10);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [130, null]);
  assert.deepEqual(living("hung"), []);
  const result = JSON.parse((await printed).join(""));
  assert.deepEqual([result.complete, result.placements[0].runs], [false, 1]);
});

test("run gives the program its own pid, status and cores", () => {
  const core = /Cpus_allowed_list:.*\b(\d+)\n/.exec(readFileSync("/proc/self/status", "utf8"))[1];
  const ran = ccviz(
    "run",
    "--place",
    `nobody=all;${core}`,
    "--",
    "sh",
    "-c",
    "echo $$; grep Cpus_allowed_list /proc/$$/status; exit 9",
  );
  assert.equal(ran.stdout, `${ran.pid}\nCpus_allowed_list:\t${core}\n`);
  assert.equal(ran.status, 9);
  assert.match(ran.stderr, /no thread was placed by 'nobody'/);
  assert.match(failure(127, "run", "--place", "all", "--", "./absent"), /cannot run/);
});
