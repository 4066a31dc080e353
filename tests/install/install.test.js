// make install, make uninstall and make deb, of the whole program and of the record-only build.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { fixture, output, root, scratch, tool } from "../commands/run.js";
import { filesIn, GRAPHICS_OR_HTTP, make, neededBy, quietly } from "./installed.js";

const trace = fixture("server-free.dat");
const version = output("--version").trim().split(" ")[1];
const outsideDocs = (files) => files.filter((path) => !path.includes("share/doc/"));
const ALWAYS = [
  "bin/ccviz",
  "include/ccviz/marks.h",
  "share/bash-completion/completions/ccviz",
  "share/man/man1/ccviz.1",
];
const LIBRARY = [
  "include/ccviz/ccviz.h",
  "include/ccviz/error.h",
  "lib/libccviz.so",
  "lib/libccviz.so.0",
  `lib/libccviz.so.${version}`,
  "lib/pkgconfig/ccviz.pc",
];

function assertDoesItsJob(ccviz) {
  const words = ["cores", trace, "--zoom", "2.0-3.5s", "--format", "csv"];
  assert.equal(quietly(ccviz, words), output(...words));
  assert.equal(tool(ccviz, ["report", trace, "-o", "report.html"]).status, 0);
}

// Gives its fields, and the folder that it is unpacked in.
function makePackage(...words) {
  const file = resolve(root, make("deb", ...words).match(/^Wrote (.*)/m)[1]);
  const folder = join(scratch, `unpacked${words.length}`);
  quietly("dpkg-deb", ["--raw-extract", file, folder]);
  quietly("md5sum", ["--check", "DEBIAN/md5sums"], { cwd: folder });
  assert.doesNotMatch(quietly("dpkg-deb", ["--contents", file]), /^(?!\S+ root\/root )./m);
  const fields = Object.fromEntries(
    [...quietly("dpkg-deb", ["--field", file]).matchAll(/^(\S+): (.*)/gm)].map((match) => match.slice(1)),
  );
  return {
    ...fields,
    folder,
    depends: fields.Depends.split(", ")
      .map((each) => each.split(" ")[0])
      .sort(),
  };
}

// The packages that dpkg says hold the libraries that a binary needs.
function packagesFor(binary) {
  const owners = quietly("dpkg", ["--search", ...neededBy(binary).map((name) => `*-linux-gnu/${name}`)]);
  return [...new Set(owners.match(/^[^:\s]+(?=:)/gm))].sort();
}

test("install keeps within DESTDIR and PREFIX, and uninstall takes back just what it put there", () => {
  const stage = join(scratch, "with space");
  const prefix = join(stage, "opt/tools");
  const where = [`DESTDIR=${stage}`, "PREFIX=/opt/tools"];
  make("install", ...where);
  assert.deepEqual(outsideDocs(filesIn(stage)), [...ALWAYS, ...LIBRARY].map((path) => `opt/tools/${path}`).sort());
  assert.match(readFileSync(join(prefix, "lib/pkgconfig/ccviz.pc"), "utf8"), /^libdir=\/opt\/tools\/lib$/m);
  assertDoesItsJob(join(prefix, "bin/ccviz"));
  writeFileSync(join(prefix, "bin/other"), "");
  make("uninstall", ...where);
  assert.deepEqual(filesIn(stage), ["opt/tools/bin/other"]);
});

test("the record-only build needs no graphics or HTTP library, and says what it lacks", () => {
  const prefix = join(scratch, "recorder");
  const ccviz = join(prefix, "bin/ccviz");
  mkdirSync(prefix);
  make("install", "RECORD_ONLY=1", `DESTDIR=${prefix}`, "PREFIX=");
  assert.deepEqual(outsideDocs(filesIn(prefix)), ALWAYS);
  assert.doesNotMatch(quietly("ldd", [ccviz]), GRAPHICS_OR_HTTP);
  assert.equal(quietly(ccviz, ["--version"]), `ccviz ${version} (record-only)\n`);
  const names = ["record", "top", "place", "run", "recover", "doctor"];
  assert.deepEqual(quietly(ccviz, ["--help"]).match(/(?<=^ {2})\w+(?= {2})/gm), names);
  assert.deepEqual(readFileSync(join(prefix, "share/man/man1/ccviz.1"), "utf8").match(/(?<=^\.SS ).*/gm), names);
  assert.match(quietly(ccviz, ["top", "-p", String(process.pid), "--lifetime"]), /node/);
  const { status, stderr } = tool(ccviz, ["cores", trace]);
  assert.equal(status, 1);
  assert.match(stderr, /record-only build, which has no `cores`.*full ccviz/);
});

test("the package depends on just the libraries that it needs, and works", () => {
  const { Package, Version, depends, folder } = makePackage();
  assert.deepEqual([Package, Version], ["ccviz", version]);
  assert.deepEqual(depends, packagesFor(join(folder, "usr/bin/ccviz")));
  assert.match(readFileSync(join(folder, "usr/share/doc/ccviz/copyright"), "utf8"), /^MIT License/);
  assertDoesItsJob(join(folder, "usr/bin/ccviz"));
});

test("the record-only package takes the other's place, with fewer libraries", () => {
  const { Package, Conflicts, depends, folder } = makePackage("RECORD_ONLY=1");
  assert.deepEqual([Package, Conflicts], ["ccviz-record", "ccviz"]);
  assert.deepEqual(depends, packagesFor(join(folder, "usr/bin/ccviz")));
  assert.doesNotMatch(depends.join(), GRAPHICS_OR_HTTP);
});
