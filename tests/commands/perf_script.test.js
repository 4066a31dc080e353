// The real perf script, with each field added and removed: the answer is the same, or the message names the field.
// PERF_FILES may list more recordings, with blanks between them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { ccviz, root, scratch } from "./run.js";
import { sampledPerfData, switchRecordsPerfData } from "./traces/perf_data.js";
import { saved } from "./traces/saved.js";

const ADDED = `pid cpu misc tod period addr data_src weight flags srcline srccode iregs uregs brstack brstacksym
  insn,+insnlen phys_addr data_page_size code_page_size ipc ip,+sym,+dso`.split(/\s+/);
const REMOVED = "comm tid cpu time period event trace ip symoff sym,-symoff dso".split(" ");
const ONLY = [
  "ip,sym,dso",
  "comm,ip,sym,dso",
  "comm,tid,ip,sym,dso",
  "comm,period,ip,sym,dso",
  "tid,cpu,event,ip,sym,dso",
];
const NEEDED = "comm tid cpu time period event trace ip sym dso".split(" ");
const VARIANTS = [
  ...ADDED.map((field) => [`+${field}`, []]),
  ...REMOVED.map((field) => [`-${field}`, [field.split(",")[0]]]),
  ...ONLY.map((fields) => [fields, NEEDED.filter((field) => !fields.split(",").includes(field))]),
];

// Undefined where perf refuses, as it does a field that was not recorded.
function script(file, ...words) {
  const { error, status, stdout } = spawnSync(
    "perf",
    ["script", "-f", "-i", file, "--ns", "--no-inline", "--show-switch-events", "--show-task-events", ...words],
    { env: { PATH: process.env.PATH, HOME: scratch }, encoding: "latin1", maxBuffer: 1 << 30 },
  );
  assert.ifError(error);
  return status === 0 ? stdout : undefined;
}

const ANSWERS = {
  functions: ({ functions }) =>
    functions.map((row) => [row.name, row.module, row.inclusive_samples, row.exclusive_percent]),
  cores: ({ threads }) => threads.map((row) => [row.tid, row.total_switches, row.cross_core_switches, row.run_ns]),
};

function ask(view, text) {
  const all = view === "cores" ? ["--all"] : [];
  const { status, stdout, stderr } = ccviz(view, saved(Buffer.from(text, "latin1")), ...all, "--format", "json");
  const result = status === 0 && JSON.parse(stdout);
  return { answer: result && [result.complete, ANSWERS[view](result).sort()], stderr };
}

const files = [
  ["stacks", saved(sampledPerfData())],
  ["switch records", saved(switchRecordsPerfData({ coreWide: true }))],
  ...(process.env.PERF_FILES?.split(/\s+/) ?? []).filter(Boolean).map((path) => [basename(path), resolve(root, path)]),
];

for (const [name, file] of files)
  test(`${name}, in every layout`, (context) => {
    const usual = script(file);
    if (!usual) return context.skip("this perf cannot read it");
    const expected = Object.keys(ANSWERS)
      .map((view) => ({ view, ...ask(view, usual) }))
      .filter(({ view, answer, stderr }) => answer && !(view === "functions" && stderr.includes("+ip")));
    assert.ok(expected.length);
    const faults = [];
    for (const [fields, absent] of VARIANTS) {
      const text = script(file, "-F", fields);
      for (const { view, answer } of text && text !== usual ? expected : []) {
        const got = ask(view, text);
        const named = absent.some((field) => new RegExp(`-F \\S*\\+${field}\\b`).test(got.stderr));
        if (!named && !isDeepStrictEqual(got.answer, answer)) faults.push(`${view} -F ${fields}: ${got.stderr}`);
      }
    }
    assert.deepEqual(faults, []);
  });
