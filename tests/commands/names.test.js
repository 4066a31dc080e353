// What functions are called, in C++, Go and the code of JITs, and when their symbols are elsewhere.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { BASE, BUILD_ID, STACK, build, host, mappingsOf, place, run, view } from "./binaries.js";
import { words } from "./perf-samples.js";
import { ccviz, failure, json, output, scratch, tool } from "./run.js";

const onX86 = { skip: process.arch !== "x64" && "its stacks are laid out by hand for x86-64" };
const sampleAt = (address, ...stack) => ({ registers: [STACK, address], stack: words(...stack, 0) });
const named = ({ functions }) => functions.filter(({ name }) => name !== "[truncated]");
const namesOf = (result) =>
  named(result)
    .map(({ name }) => name)
    .sort();
const placesOf = (result) =>
  named(result)
    .map((row) => [row.name, row.function_line])
    .sort();
const pathOf = ({ calltree }) => calltree.slice(1).map(({ name }) => name);
const samplesIn = (file, ...addresses) => ({
  ...host,
  mappings: mappingsOf([file]),
  samples: addresses.map((address) => sampleAt(BASE + address)),
});

const at = build(
  "pair.so",
  "pair.c",
  `static inline __attribute__((always_inline)) void inner(void) { __asm__ volatile("nop; in_first: nop"); }
static __attribute__((used)) void first(void) { inner(); }
static __attribute__((used)) void second(void) { __asm__ volatile("nop; in_second: nop; nop"); }
`,
  "-g",
);
run("objcopy", "--only-keep-debug", "pair.so", "pair.debug");
run("objcopy", "--strip-all", "pair.so", "stripped.so");
const offsetName = (module, address) => `${module}+0x${address.toString(16)}`;
const strippedNames = [at.first, at.second].map((start) => offsetName("stripped.so", start)).sort();

test("a stripped library's samples fall into its real functions", () => {
  const result = view(["functions"], samplesIn("stripped.so", at.in_first, at.in_second, at.in_second + 1));
  assert.deepEqual(namesOf(result), strippedNames);
  assert.equal(named(result)[0].exclusive_samples, 2);
  assert.equal(result.no_symbol_percent, 100);
});

test("MiniDebugInfo names a stripped library", () => {
  run("objcopy", "--strip-debug", "pair.debug", "mini");
  run("xz", "mini");
  run("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "stripped.so", "mini.so");
  assert.deepEqual(namesOf(view(["functions"], samplesIn("mini.so", at.in_first, at.in_second))), ["first", "second"]);
});

test("a program is called what it was run as, but not what its script is", () => {
  symlinkSync("stripped.so", join(scratch, "a-link-with-a-long-name"));
  const moduleWhenRunAs = (name) =>
    named(view(["functions"], { ...samplesIn("stripped.so", at.in_first), name }))[0].module;
  assert.equal(moduleWhenRunAs("a-link-with-a-l"), "a-link-with-a-long-name");
  assert.equal(moduleWhenRunAs("pair.c"), "stripped.so");
});

test("a library of the distribution's has its debug package named", () => {
  const path = run("realpath", run("cc", "-print-file-name=libz.so").trim()).trim();
  const buildId = run("readelf", "-n", path).match(/Build ID: (\w+)/)[1];
  const start = parseInt(run("readelf", "-wf", path).match(/ FDE .* pc=(\w+)/)[1], 16);
  const mappings = [{ path, start: BASE, size: 1 << 24, buildId }];
  const { said } = view(["functions"], { ...host, mappings, samples: [sampleAt(BASE + start)] });
  assert.match(said, /the package zlib1g-dbgsym, or DEBUGINFOD_URLS=https:\/\/debuginfod\./);
});

for (const compiler of ["g++", "clang++"]) {
  test(`each lambda and each overload is a function with its own line, by ${compiler}`, () => {
    writeFileSync(
      join(scratch, "shapes.cc"),
      `void scale(int) { __asm__ volatile("nop; in_int: nop"); }
void scale(double) { __asm__ volatile("nop; in_double: nop"); }
void draw() {
auto a = [] { __asm__ volatile("nop; in_a: nop"); };
auto b = [] { __asm__ volatile("nop; in_b: nop"); };
a(); b(); }
`,
    );
    run(compiler, "-O2", "-g", "-shared", "-nostdlib", `-Wl,--build-id=0x${BUILD_ID}`, "-o", "shapes.so", "shapes.cc");
    const labels = [...run("nm", "shapes.so").matchAll(/^(\w+) t in_/gm)].map(([, address]) => parseInt(address, 16));
    const result = view(["functions"], samplesIn("shapes.so", ...labels));
    assert.deepEqual(
      placesOf(result).map(([name, line]) => [name.replace(/:\d+}/, "}"), line]),
      [
        ["draw", 3],
        ["draw::{lambda at 4}", 4],
        ["draw::{lambda at 5}", 5],
        ["scale(double)", 2],
        ["scale(int)", 1],
      ],
    );
    assert.ok(named(result).every((row) => row.source_file === join(scratch, "shapes.cc")));
  });
}

test("a stripped Go program has names, lines and whole stacks", onX86, () => {
  writeFileSync(
    join(scratch, "spin.go"),
    "package main\n\n//go:noinline\nfunc spin() { for {} }\n\nfunc main() { spin() }\n",
  );
  const env = { ...process.env, GOCACHE: join(scratch, "go-cache"), CGO_ENABLED: "0" };
  assert.equal(tool("go", ["build", "-ldflags", `-B 0x${BUILD_ID}`, "-o", "whole", "spin.go"], { env }).status, 0);
  run("objcopy", "--strip-all", "whole", "spin");
  // objdump is the independent witness of where the call returns, and of the frame that main has made by then.
  const code = run("objdump", "--disassemble=main.main", "whole");
  const frameBytes = parseInt(code.match(/sub +\$0x(\w+),%rsp/)?.[1] ?? "0", 16) + (/push +%rbp/.test(code) ? 8 : 0);
  const returned = parseInt(code.match(/<main\.spin>\n +(\w+):/)[1], 16);
  const symbols = run("nm", "whole");
  const address = (name) => parseInt(symbols.match(new RegExp(`^(\\w+) [Tt] ${name}$`, "m"))[1], 16);
  const stack = [returned, ...Array(frameBytes / 8).fill(7), address("runtime.goexit.abi0") + 1];
  const mappings = [{ path: join(scratch, "spin"), start: 0x400000, size: 1 << 24, buildId: BUILD_ID }];
  const result = view(["calltree", "--external"], {
    ...host,
    mappings,
    samples: [sampleAt(address("main.spin"), ...stack)],
  });
  assert.deepEqual(pathOf(result), ["runtime.goexit", "main.main", "main.spin"]);
  assert.deepEqual([result.calltree[3].source_file, result.calltree[3].function_line], [join(scratch, "spin.go"), 4]);
});

const generated = { path: "//anon", start: BASE, size: 0x1000 };

// The map's name has this process's pid, which no other program's has now.
function withPerfMap(lines, body) {
  const path = `/tmp/perf-${process.pid}.map`;
  writeFileSync(path, lines.map((name, i) => `${(BASE + 16 * i).toString(16)} 10 ${name}\n`).join(""));
  try {
    return body();
  } finally {
    rmSync(path);
  }
}

test("the tiers of a JIT's function are one function, with its file and line", () => {
  const symbols = [
    ...["JS:~", "JS:^", "JS:*", "LazyCompile:*"].map((tier) => `${tier}get size /my app/a.js:12:5`),
    "JS:* file:///my app/a.js:30:1",
    "long app.Cart.total(int, long)",
    "void [App] App.Cart::Add(int32)[QuickJitted]",
    "void [App] App.Cart::Add(int32)[OptimizedTier1]",
    "py::Cart.total:/app/cart.py",
  ];
  const samples = symbols.map((_, i) => sampleAt(BASE + 16 * i));
  const result = withPerfMap(symbols, () =>
    view(["functions"], { ...host, pid: process.pid, mappings: [generated], samples }),
  );
  assert.deepEqual(
    named(result)
      .map((row) => [row.name, row.exclusive_samples, row.source_file, row.function_line])
      .sort(),
    [
      ["(anonymous at a.js:30)", 1, "/my app/a.js", 30],
      ["App.Cart::Add(int32)", 2, null, null],
      ["Cart.total", 1, "/app/cart.py", null],
      ["app.Cart.total(int, long)", 1, null, null],
      ["get size", 4, "/my app/a.js", 12],
    ],
  );
});

test("a jitdump that Node wrote names its code, whole or cut short", () => {
  writeFileSync(
    join(scratch, "spin.js"),
    "function spin(n) { while (n--); }\nfor (let i = 0; i < 2000; i++) spin(1e4);",
  );
  const { pid } = tool("node", ["--perf-prof", "--perf-basic-prof", "spin.js"]);
  const map = readFileSync(`/tmp/perf-${pid}.map`, "utf8");
  rmSync(`/tmp/perf-${pid}.map`);
  const start = parseInt(map.match(/^(\w+) \w+ \w+:[*^]spin /m)[1], 16);
  const dump = join(scratch, `jit-${pid}.dump`);
  const mappings = [
    { path: dump, start: 0x1000, size: 0x1000 },
    { ...generated, start },
  ];
  const names = () => namesOf(view(["functions"], { ...host, pid, mappings, samples: [sampleAt(start)] }));
  assert.deepEqual(names(), ["spin"]);
  writeFileSync(dump, readFileSync(dump).subarray(0, 1001));
  assert.deepEqual(names(), ["[jit]"]);
});

test("a stack is unwound through Python's trampolines, and without them the flag is named", onX86, () => {
  const code = (name, rule) =>
    `.type ${name}, @function\n${name}:\n.cfi_startproc\n${rule}\n.skip 16\n.cfi_endproc\n.size ${name}, 16\n`;
  const python = build(
    "libpython.so",
    "python.s",
    code("_PyEval_EvalFrameDefault", "") + code("entry", ".cfi_undefined 16"),
  );
  const library = { ...mappingsOf(["libpython.so"])[0], start: BASE / 2 };
  const [interpreter, entry] = [library.start + python._PyEval_EvalFrameDefault, library.start + python.entry + 8];
  const recording = (...stack) => ({
    ...host,
    pid: process.pid,
    mappings: [library, generated],
    samples: [sampleAt(interpreter, ...stack)],
  });
  const result = withPerfMap(["py::work:/app/a.py"], () =>
    view(["calltree", "--external"], recording(BASE + 6, 7, entry)),
  );
  assert.deepEqual(pathOf(result), ["entry", "work", "_PyEval_EvalFrameDefault"]);
  assert.doesNotMatch(result.said, /-X perf/);
  assert.match(view(["functions"], recording(entry)).said, /Python 3\.12 or later with -X perf/);
});

test("a vdso with no build id is crossed, though it be another kernel's", onX86, () => {
  const { entry } = build(
    "entry.so",
    "entry.s",
    ".type entry, @function\nentry:\n.cfi_startproc\n.cfi_undefined 16\n.skip 16\n.cfi_endproc\n.size entry, 16\n",
  );
  const vdso = { path: "[vdso]", start: BASE / 2, size: 0x2000 };
  const samples = [
    { registers: [STACK + 8, STACK, vdso.start + 0x900], stack: words(7, 0, BASE + entry + 8) },
    { registers: [0, STACK, vdso.start + 0x800], stack: words(BASE + entry + 8) }, // before its frame is made
  ];
  const recording = { ...host, registerNumbers: [6, 7, 8], mappings: [...mappingsOf(["entry.so"]), vdso], samples };
  assert.deepEqual(pathOf(view(["calltree", "--external"], recording)), ["entry", "[vdso]"]);
});

test("a debuginfod server that never answers is given up, with a warning, each time", async () => {
  const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const environment = {
    DEBUGINFOD_URLS: `http://127.0.0.1:${server.address().port}`,
    DEBUGINFOD_CACHE_PATH: join(scratch, "fetched"),
    no_proxy: "127.0.0.1",
  };
  try {
    assert.match(
      view(["info"], samplesIn("stripped.so", at.in_first), environment).said,
      /DEBUGINFOD_URLS were too slow/,
    );
  } finally {
    server.close();
  }
  // The client library must not have noted the file as missing.
  place("pair.debug", "server/buildid", BUILD_ID, "debuginfo");
  environment.DEBUGINFOD_URLS = `file://${join(scratch, "server")}`;
  assert.deepEqual(namesOf(view(["functions"], samplesIn("stripped.so", at.in_second), environment)), ["second"]);
});

// A trace of ccviz's own, in which `first` was called from the last instruction of `second`.
function strippedTrace(name) {
  const end = at.second + parseInt(run("nm", "-S", "pair.so").match(/ (\w+) t second/)[1], 16);
  const samples = [sampleAt(BASE + at.in_first, BASE + end), sampleAt(BASE + at.in_second)];
  view(["info"], { ...samplesIn("stripped.so"), samples });
  output("export", "perf.data", "--to", "dat", "-o", name);
}

test("symbolize adds names, inlined functions and lines, and keeps every byte", onX86, () => {
  strippedTrace("later.dat");
  assert.deepEqual(namesOf(json("functions", "later.dat")), strippedNames);
  const before = readFileSync(join(scratch, "later.dat"));
  place("pair.debug", "symbols/deep/any-name");
  place("stripped.so", "symbols/stripped.so");
  assert.match(ccviz("symbolize", "later.dat", "--symbols", "symbols").stderr, /stripped\.so: 3 of its 3 addresses/);
  assert.deepEqual(readFileSync(join(scratch, "later.dat")).subarray(0, before.length), before);
  const { calltree } = json("calltree", "later.dat", "--root", "second");
  assert.deepEqual(
    calltree.map((row) => [row.name, row.inclusive_samples, row.function_line, row.module]),
    [
      ["second", 2, 3, "stripped.so"],
      ["first", 1, 2, "stripped.so"],
      ["inner", 1, 1, "stripped.so"],
    ],
  );
  assert.match(ccviz("symbolize", "later.dat").stderr, /has all its names/);
  assert.match(run("trace-cmd", "dump", "--validate", "-i", "later.dat"), /is a valid trace-cmd file/);
});

test("symbolize takes no names from another build, and says what it needs", onX86, () => {
  strippedTrace("kept.dat");
  const before = readFileSync(join(scratch, "kept.dat"));
  run("cc", "-g", "-O2", "-shared", "-nostdlib", "-Wl,--build-id=0xabcd", "-o", "other.so", "pair.c");
  assert.match(
    failure(1, "symbolize", "kept.dat", "--symbols", "other.so"),
    new RegExp(`no debug file with build id ${BUILD_ID}`),
  );
  assert.deepEqual(readFileSync(join(scratch, "kept.dat")), before);
  assert.match(failure(1, "symbolize", "perf.data"), /perf\.data is not a trace\.dat/);
  assert.match(failure(1, "symbolize", "kept.dat", "--symbols", "nowhere"), /cannot read nowhere/);
  writeFileSync(join(scratch, "cut.dat"), before.subarray(0, -9));
  assert.match(failure(1, "symbolize", "cut.dat", "--symbols", "pair.so"), /cut\.dat/);
});
