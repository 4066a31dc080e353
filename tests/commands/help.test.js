// Every command's help, and what a mistyped command or flag is told. No command gets as far as running.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commandNames, examplesIn, flagsIn } from "./help-text.js";
import { ccviz, failure, output, program, root, scratch, tool } from "./run.js";

const SCREEN = { columns: 100, lines: 40 };
const helps = new Map(commandNames().map((name) => [name, output(name, "--help")]));
const suggested = new Set(); // a flag that commands share is tried once

function assertFits(help, { columns, lines }) {
  const all = help.trimEnd().split("\n");
  assert.ok(all.length <= lines, `${all.length} lines:\n${help}`);
  assert.deepEqual(
    all.filter((line) => [...line].length > columns),
    [],
  );
}

// With two neighbours near its end swapped.
function swapped(word) {
  const typo = word.replace(/(\w)(?!\1)(\w)(\w?)$/, "$2$1$3");
  assert.notEqual(typo, word); // or the command would run
  return typo;
}

test("the overview lists each command and view that is defined, and fits a screen", () => {
  const sources = ["cli/commands", "views"]
    .flatMap((folder) => readdirSync(join(root, folder)).map((file) => join(root, folder, file)))
    .filter((path) => path.endsWith(".c"))
    .map((path) => readFileSync(path, "utf8"))
    .join("");
  const defined = [...sources.matchAll(/^const struct (?:command|view) (\w+)_(?:command|view)/gm)].map(
    ([, name]) => name,
  );
  assert.deepEqual([...helps.keys()].sort(), [...new Set(defined)].sort());
  assertFits(output("--help"), SCREEN);
  assert.equal(output("help"), output("-h"));
  assert.equal(output("help", "cores"), helps.get("cores"));
  assert.deepEqual([ccviz().status, ccviz().stdout], [2, output("--help")]);
});

test("--version gives the Makefile's", () => {
  const [, version] = readFileSync(join(root, "Makefile"), "utf8").match(/^VERSION := (.*)/m);
  assert.equal(output("--version"), `ccviz ${version}\n`);
});

for (const [name, help] of helps) {
  test(`${name}: help fits a screen, and ends with examples that parse`, () => {
    assertFits(help, SCREEN);
    assert.deepEqual(flagsIn(help), [...new Set(flagsIn(help))]);
    const uses = examplesIn(help)
      .map((line) => line.match(new RegExp(`ccviz ${name}\\b(.*?)(?: (?:--|[|&#>]+)(?: .*)?)?$`)))
      .filter(Boolean);
    assert.ok(uses.length, help);
    for (const [, rest] of uses) {
      const words = rest.match(/'[^']*'|"[^"]*"|\$\(.*?\)|\S+/g) ?? [];
      assert.equal(output(name, "--help", ...words), help); // with --help, the words are parsed and no more
    }
  });

  test(`${name}: mistyped, it and its flags are suggested`, () => {
    assert.match(failure(2, swapped(name)), new RegExp(`did you mean \`ccviz ${name}\``));
    for (const flag of flagsIn(help).filter((each) => !suggested.has(each))) {
      suggested.add(flag);
      assert.match(failure(2, name, "--help", swapped(flag)), new RegExp(`did you mean ${flag}\\?`));
    }
  });
}

test("other slips are put right too", () => {
  writeFileSync(join(scratch, "some.dat"), "");
  assert.match(failure(2, "--verison"), /`ccviz --version`/);
  assert.match(failure(2, "version"), /`ccviz --version`/);
  assert.match(failure(2, "--cores"), /`ccviz cores`/);
  assert.match(failure(2, "func"), /`ccviz functions`/);
  assert.match(failure(2, "some.dat"), /`ccviz cores some.dat`/);
  assert.match(failure(2, "nonesuch"), /`ccviz --help` lists them/);
  assert.match(failure(2, "cores", "--nonesuch"), /no option --nonesuch; `ccviz cores --help`/);
  assert.match(failure(2, "cores", "-zoom"), /did you mean --zoom/);
  assert.match(failure(2, "cores", "--hlep"), /did you mean --help/);
  assert.match(failure(2, "cores", "--zoom"), /--zoom needs a value: RANGE/);
  assert.match(failure(2, "cores", "--all=yes"), /--all takes no value/);
  assert.match(failure(2, "cores", "a.dat", "b.dat"), /'b.dat' is one word too many/);
});

test("on a narrower terminal, help wraps to it", () => {
  const { stdout } = tool("script", ["-qec", 'stty cols 80; "$PROGRAM" cores --help', "/dev/null"], {
    env: { ...process.env, PROGRAM: program },
  });
  assertFits(stdout.replaceAll("\r", ""), { ...SCREEN, columns: 80 });
  assert.deepEqual(flagsIn(stdout), flagsIn(helps.get("cores")));
});
