// Where names come from, and what damaged binaries do, on small libraries built here.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BASE, BUILD_ID, STACK, build, host, mappingsOf, place, run, view } from "./binaries.js";
import { words } from "./perf-samples.js";
import { scratch } from "./run.js";

const at = build(
  "whole.so",
  "library.c",
  `static inline __attribute__((always_inline)) void inner(void)
{
    __asm__ volatile("within: nop");
}
static __attribute__((used)) void hidden(void)
{
    inner();
}
`,
  "-g",
);
run("objcopy", "--only-keep-debug", "whole.so", "whole.debug");
run("objcopy", "--strip-all", "whole.so", "stripped.so");

// The functions of one sample within `inner`.
function functionsIn(file, environment, buildId) {
  const samples = [{ registers: [STACK, BASE + at.within] }];
  const result = view(["functions"], { ...host, mappings: mappingsOf([file], buildId), samples }, environment);
  const functions = result.functions.filter(({ name }) => name !== "[truncated]");
  return { ...result, functions, names: functions.map(({ name }) => name).sort() };
}

test("debug information gives inlined functions, files and lines, with no table of address ranges", () => {
  run("objcopy", "--remove-section=.debug_aranges", "whole.so", "unindexed.so");
  const found = functionsIn("unindexed.so").functions.map((row) => [row.name, row.source_file, row.function_line]);
  assert.deepEqual(found.sort(), [
    ["hidden", join(scratch, "library.c"), 5],
    ["inner", join(scratch, "library.c"), 1],
  ]);
});

test("code with no symbol is split by its unwind tables, and without them is its module", () => {
  assert.deepEqual(functionsIn("stripped.so").names, [`stripped.so+0x${at.hidden.toString(16)}`]);
  run("objcopy", "--remove-section=.eh_frame", "--remove-section=.eh_frame_hdr", "stripped.so", "bare.so");
  assert.deepEqual(functionsIn("bare.so").names, ["[bare.so]"]);
});

test("a library's stub for its own indirect function has that function's name", () => {
  const source = `static void plain(void) {}
static void (*pick(void))(void) { return plain; }
void copy(void) __attribute__((ifunc("pick")));
static void own_copy(void) __attribute__((ifunc("pick")));
void caller(void) { own_copy(); }`;
  build("indirect.so", "indirect.c", source);
  const stub = parseInt(/^(\w+) <\*ABS\*\S+@plt>:/m.exec(run("objdump", "-d", "indirect.so"))[1], 16);
  const samples = [{ registers: [STACK, BASE + stub] }];
  const { functions } = view(["functions"], { ...host, mappings: mappingsOf(["indirect.so"]), samples });
  assert.ok(functions.some(({ name }) => name === "copy@plt"));
});

test("a debug link leads to a separate debug file", () => {
  place("whole.debug", ".debug/linked.debug");
  run("objcopy", "--add-gnu-debuglink=.debug/linked.debug", "stripped.so", "linked.so");
  assert.deepEqual(functionsIn("linked.so").names, ["hidden", "inner"]);
});

test("perf's cache supplies a binary that is gone, and its debug file, by build id", () => {
  const folder = join("cache/.build-id", BUILD_ID.slice(0, 2), BUILD_ID.slice(2));
  place("stripped.so", folder, "elf");
  place("whole.debug", folder, "debug");
  assert.deepEqual(functionsIn("gone.so", { PERF_BUILDID_DIR: join(scratch, "cache") }).names, ["hidden", "inner"]);
});

test("debuginfod is asked where the user has set it", () => {
  place("whole.debug", "server/buildid", BUILD_ID, "debuginfo");
  const environment = {
    DEBUGINFOD_URLS: `file://${join(scratch, "server")}`,
    DEBUGINFOD_CACHE_PATH: join(scratch, "fetched"),
  };
  assert.deepEqual(functionsIn("stripped.so", environment).names, ["hidden", "inner"]);
});

test("another build of a binary lends no names", () => {
  const { names, said } = functionsIn("whole.so", {}, "ff".repeat(20));
  assert.deepEqual(names, ["[whole.so]"]);
  assert.match(said, /whole\.so: not the build that was recorded/);
});

test("a pipe in a binary's place is not waited for", () => {
  run("mkfifo", "pipe.so");
  assert.match(functionsIn("pipe.so").said, /pipe\.so: missing or unreadable/);
});

test("a source path that comes to the root is no crash", () => {
  const { within } = build(
    "rooted.so",
    "rooted.c",
    '#line 1 "/."\nvoid rooted(void) { __asm__ volatile("within: nop"); }',
    "-g",
  );
  const { functions } = view(["functions"], {
    ...host,
    mappings: mappingsOf(["rooted.so"]),
    samples: [{ registers: [STACK, BASE + within] }],
  });
  assert.equal(functions.find(({ name }) => name === "rooted").source_file, "/");
});

test("damaged binaries lose no sample", () => {
  const whole = readFileSync(join(scratch, "whole.so"));
  const used = [...whole.keys()].filter((index) => whole[index] || whole[index - 1]);
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const files = Array.from({ length: 300 }, (_, index) => {
    const bytes = Buffer.from(whole);
    for (let hits = 1 + random(12); hits; hits--) bytes[used[random(used.length)]] = [0, 0xff, random(256)][random(3)];
    writeFileSync(join(scratch, `damaged-${index}.so`), index % 10 ? bytes : bytes.subarray(0, random(bytes.length)));
    return `damaged-${index}.so`;
  });
  const mappings = mappingsOf(files);
  const samples = mappings.map(({ start }) => ({
    registers: [STACK, start + at.within],
    stack: words(start + at.within + 1, 0),
  }));
  const leaky = { LSAN_OPTIONS: "detect_leaks=0" }; // libelf 0.188 leaks small blocks of its own on some of these
  assert.equal(view(["functions"], { ...host, mappings, samples }, leaky).total_samples, files.length);
});

test("an Arm stack unwinds through the link register and a signed return address", () => {
  const code = (name, ...rules) =>
    `.type ${name}, %function\n${name}:\n.cfi_startproc simple\n.cfi_return_column 30\n${rules.join("\n")}\n.skip 16\n.cfi_endproc\n.size ${name}, 16\n`;
  const arm = build(
    "arm.so",
    "arm.s",
    [
      code("leaf", ".cfi_def_cfa 31, 0"),
      code("signs", ".cfi_escape 0x2d", ".cfi_def_cfa 31, 16", ".cfi_offset 29, -16", ".cfi_offset 30, -8"),
      code("allocates", ".cfi_def_cfa 29, 16", ".cfi_offset 29, -16", ".cfi_offset 30, -8"),
      code("entry", ".cfi_def_cfa 31, 0", ".cfi_undefined 30"),
    ].join(""),
  );
  const bytes = readFileSync(join(scratch, "arm.so"));
  bytes.writeUInt16LE(183, 18); // e_machine: whichever assembler made the tables, they are Arm's
  writeFileSync(join(scratch, "arm.so"), bytes);
  const signed = BigInt(BASE + arm.allocates + 8) | (0x2an << 48n);
  const samples = [
    {
      registers: [0, BASE + arm.signs + 8, STACK, BASE + arm.leaf],
      stack: words(STACK + 32, signed, 0, 0, 0, BASE + arm.entry + 16),
    },
  ];
  const recording = {
    machine: "aarch64",
    registerNumbers: [29, 30, 31, 32],
    mappings: mappingsOf(["arm.so"]),
    samples,
  };
  const { calltree } = view(["calltree", "--external"], recording);
  assert.deepEqual(
    calltree.slice(1).map(({ name }) => name),
    ["entry", "allocates", "signs", "leaf"],
  );
});
