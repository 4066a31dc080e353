// libccviz as its user meets it: installed, and found by pkg-config.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { test } from "node:test";
import { fixture, json, root, scratch, tool } from "../commands/run.js";
import { turkish } from "../commands/turkish.js";
import { GRAPHICS_OR_HTTP, make, neededBy, quietly } from "./installed.js";

const stage = join(scratch, "stage");
make("install", `DESTDIR=${stage}`, "PREFIX=/opt");
const prefix = join(stage, "opt");
const library = join(prefix, "lib/libccviz.so");
const trace = fixture("server-free.dat");
const env = {
  ...turkish,
  LD_LIBRARY_PATH: join(prefix, "lib"),
  PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig"),
  PKG_CONFIG_SYSROOT_DIR: stage,
};

function compile(compiler, source, ...flags) {
  const found = quietly("pkg-config", ["--cflags", "--libs", "ccviz"], { env }).trim().split(/\s+/);
  quietly(compiler, ["-Wall", "-Wextra", "-pedantic", "-Werror", ...flags, source, ...found, "-o", parse(source).name]);
  return (...words) => tool(`./${parse(source).name}`, words, { env });
}

test("it exports just what its headers declare, under its soname, and needs no graphics", () => {
  const headers = ["ccviz.h", "error.h"]
    .map((name) => readFileSync(join(prefix, "include/ccviz", name), "utf8"))
    .join("");
  const exported = quietly("nm", ["-D", "--defined-only", library]).match(/(?<= [^A] ).*/g);
  assert.deepEqual(
    exported.map((symbol) => symbol.replace(/@@CCVIZ_[\d.]+$/, "")).sort(),
    headers.match(/\bccviz_\w+(?=\()/g).sort(),
  );
  assert.match(quietly("readelf", ["-d", library]), /SONAME.*\[libccviz\.so\.0\]/);
  assert.doesNotMatch(neededBy(library).join(), GRAPHICS_OR_HTTP);
});

test("the example prints the legend that `ccviz cores` does", () => {
  const legend = compile("cc", join(prefix, "share/doc/ccviz/examples/legend.c"), "-std=c99");
  const rows = legend(trace, "2.0-3.5s")
    .stdout.trim()
    .split("\n")
    .slice(1)
    .map((line) => line.replaceAll(",", "").trim().split(/ +/));
  assert.deepEqual(
    rows,
    json("cores", trace, "--zoom", "2.0-3.5s").threads.map((row) => [
      row.name,
      String(row.cross_core_switches),
      String(row.total_switches),
      `${row.cross_core_percent.toFixed(2)}%`,
    ]),
  );
  const { status, stderr } = legend("absent.dat");
  assert.equal(status, 1);
  assert.match(stderr, /absent\.dat/);
});

test("the program in docs/library.md compiles, and prints the thread that crosses most", () => {
  writeFileSync(
    join(scratch, "page.c"),
    readFileSync(join(root, "docs/library.md"), "utf8").match(/```c\n(.*?)```/s)[1],
  );
  writeFileSync(join(scratch, "trace.dat"), readFileSync(trace));
  const [top] = json("cores", trace, "--zoom", "2.0-3.5s", "--thread", "worker-*").threads;
  assert.equal(compile("cc", "page.c")().stdout, `${top.tid} crossed ${top.cross_core_switches} times\n`);
});

const queries = compile("c++", join(root, "tests/install/queries.cc"));

test("from C++, and in a locale with a decimal comma, each query gives its command's JSON", () => {
  for (const all of [[], ["--all"]]) {
    const [version, ...lines] = queries(trace, ...all)
      .stdout.trim()
      .split("\n");
    assert.equal(version, quietly("pkg-config", ["--modversion", "ccviz"], { env }).trim());
    assert.equal(lines.pop(), "0,5"); // the caller's locale is as it was
    const commands = ["cores", "threads", "functions"].map((command) => json(command, trace, ...all));
    assert.deepEqual(
      lines.map((line) => JSON.parse(line)),
      commands,
    );
  }
});

test("ccviz_query gives each view's JSON, with its options", () => {
  const ask = compile("cc", join(root, "tests/install/ask.c"), "-std=c99");
  const views = ask().stdout.trim().split("\n");
  const after = fixture("server-pinned.dat");
  const [{ name }] = json("functions", trace, "--sort", "self").functions;
  // The command's words, then the library's.
  const special = {
    callers: [[name], ["function", name]],
    source: [["main"], ["function", "main"]],
    sql: [["select count(*) as n from slices"], ["query", "select count(*) as n from slices"]],
    why: [
      ["--thread", "worker-0"],
      ["thread", "worker-0"],
    ],
    compare: [
      [after, "--by-scheduler"],
      ["after", after, "by-scheduler", ""],
    ],
    calltree: [
      ["--invert", "--depth", "1"],
      ["invert", "", "depth", "1"],
    ],
    events: [
      ["--name", "sched_process_exec", "--sort", "time_ns"],
      ["name", "sched_process_exec"],
    ],
  };
  assert.ok(views.length > 10);
  for (const view of views) {
    const [words, options] = special[view] ?? [[], []];
    if (view === "interrupts") continue; // the trace has none
    assert.deepEqual(JSON.parse(ask(trace, view, ...options).stdout), json(view, trace, ...words), view);
  }
  assert.match(ask(trace, "interrupts").stdout, /has no entries and exits of interrupts/);
  assert.match(ask(trace, "corse").stdout, /there is no view 'corse'/);
  assert.match(ask(trace, "cores", "depth", "1").stdout, /cores has no option 'depth'; it takes distance, by/);
  assert.match(ask(trace, "cores", "by", "colour").stdout, /--by takes process\|name/);
  assert.match(ask(trace, "compare").stdout, /needs a second trace/);
});

test("running out of memory calls the caller's handler", () => {
  const { status, stdout } = queries(trace, "--starve");
  assert.deepEqual([status, stdout.split("\n").at(-2)], [42, "out of memory"]);
});
