// The man page, docs/commands.md and the completion agree with the program's own help.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commandNames, examplesIn, flagsIn } from "../commands/help-text.js";
import { output, root } from "../commands/run.js";
import { build, quietly } from "./installed.js";

const helps = commandNames().map((name) => [name, output(name, "--help")]);

// What bash is offered for the last word. Where paths are left to bash itself, that is "(default)" or "(dirnames)".
function completions(...words) {
  const script = `source "$0"; compopt() { echo "($2)"; }
    COMP_WORDS=(ccviz "$@") COMP_CWORD=$#; _ccviz; printf '%s\\n' "\${COMPREPLY[@]}"`;
  return quietly("bash", ["-c", script, join(build, "ccviz.bash"), ...words])
    .split("\n")
    .filter(Boolean)
    .sort();
}

test("docs/commands.md is up to date", () => {
  const page = readFileSync(join(root, "docs/commands.md"), "utf8");
  assert.ok(page === quietly(join(build, "manual"), ["markdown"]), "run `make docs`");
});

test("the man page formats with no warning, and has each command's flags and examples, ready to paste", () => {
  const page = quietly("man", ["--warnings", "-l", join(build, "ccviz.1")], {
    env: { PATH: process.env.PATH, LC_ALL: "C.UTF-8", MANWIDTH: "120" },
  });
  const sections = page.split(/^(?= {0,3}\S)/m);
  for (const [name, help] of helps) {
    const section = sections.find((text) => text.startsWith(`   ${name}\n`));
    assert.deepEqual(
      [...flagsIn(help), ...examplesIn(help)].filter((text) => !section.includes(text)),
      [],
      name,
    );
  }
  const shared = sections.find((text) => text.startsWith("SHARED OPTIONS"));
  const named = [...page.matchAll(/Shared options: ([^.]*)/g)].flatMap(([, list]) => list.split(/,\s+/));
  assert.deepEqual(
    named.filter((flag) => !shared.includes(flag)),
    [],
  );
});

test("completion offers each command, and each one's flags", () => {
  assert.deepEqual(completions(""), [...commandNames(), "help"].sort());
  for (const [name, help] of helps) assert.deepEqual(completions(name, "--"), [...flagsIn(help), "--help"].sort());
});

test("completion offers what each place takes", () => {
  for (const [words, expected] of [
    [["call"], ["callers", "calltree"]],
    [["--v"], ["--version"]],
    [["help", "fl"], ["flame"]],
    [
      ["cores", "--format", ""],
      ["csv", "json", "table"],
    ],
    [["cores", "--format", "=", "j"], ["json"]],
    [
      ["cores", "--by", "="],
      ["name", "process"],
    ],
    [
      ["export", "--to", "p"],
      ["perfetto", "pprof"],
    ],
    [["cores", "--zoom", ""], []],
    [["cores", "--all", ""], ["(default)"]],
    [["cores", "-o", ""], ["(default)"]],
    [["view", "--source-dir", ""], ["(dirnames)"]],
    [["run", "--", "ccviz_has_no_such_progra"], []],
    [["run", "--", "ls", "--"], ["(default)"]],
    [["nonesuch", "--"], ["--help"]],
  ])
    assert.deepEqual(completions(...words), expected, words.join(" "));
  assert.ok(completions("run", "--", "slee").includes("sleep"));
  assert.ok(completions("top", "-p", "").includes(String(process.pid)));
});
