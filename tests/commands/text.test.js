// Hostile names stay text in every form of every command that shows a trace, and no output depends on the locale.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { inflateSync } from "node:zlib";
import { commandNames } from "./help-text.js";
import { program, scratch, tool } from "./run.js";
import { turkish } from "./turkish.js";

// A thread's name holds 15 bytes. The first is the caller of all the others, and so shows in every view.
const MARKUP = "<x on='1'>&\"";
const NAMES = [
  MARKUP,
  "</script><!--",
  "]]>&#0;&x;",
  '"/><x on="1',
  '=1+1,"x";=2',
  "+1+1",
  "-2+3",
  "@SUM(A1)",
  "\t=1",
  " =1",
  "a\nb\r\n=1",
  "\x1b[5m\x1b]0;t\x07",
  "\u009b5m\x7f\b",
  "\u202e\ufffe\u2028",
  "%s%n%n\\",
  "日本語😀",
  "a;b 7",
  Buffer.from("ff9bc080eda080e282", "hex"),
].map((name) => Buffer.from(name));
const ALL_NAMES = Buffer.concat(NAMES);

function namedTrace(file, names, ...words) {
  const input = Buffer.concat(names.flatMap((name) => [name, Buffer.of(0)]));
  assert.equal(tool(join(dirname(program), "named-trace"), [file, ...words], { input }).status, 0);
  return join(scratch, file);
}

const trace = namedTrace("<x>\x1b[5m\n&.dat", NAMES);
const after = namedTrace("=after.dat", NAMES.slice(0, -2), "stay");
writeFileSync(join(scratch, MARKUP), Buffer.concat([Buffer.from("{\n"), ALL_NAMES])); // its function's source
const sockets = join(scratch, "sockets.lscpu"); // so that an insight names the threads that cross them
writeFileSync(sockets, "# CPU,Core,Socket\n0,0,0\n1,1,1\n2,2,0\n3,3,1\n");

function succeed(command, words, options) {
  const { status, stdout, stderr } = tool(command, words, options);
  assert.equal(status, 0, String(stderr));
  return { stdout, stderr };
}

// Fails on invalid UTF-8, and on any character that a terminal would act on.
function plainText(bytes) {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  assert.doesNotMatch(text, /(?!\n)\p{Cc}/u);
  return text;
}

function stringsOf(value) {
  return typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsOf);
}

function readXml(bytes, ...options) {
  const ask = (path) => succeed("xmllint", [...options, "--xpath", path, "-"], { input: plainText(bytes) }).stdout;
  assert.equal(ask("count(//x | //*[local-name() = 'x'] | //@on | //comment())"), "0\n");
  return ask(plainText(bytes).includes("<svg") ? "string(/)" : "//@*").replace(
    /&(lt|gt|amp|quot);/g,
    (_, name) => ({ lt: "<", gt: ">", amp: "&", quot: '"' })[name],
  );
}

// Each checks a form, with a parser that is not ccviz's, and gives the text in it.
const READERS = {
  text(bytes) {
    assert.doesNotMatch(plainText(bytes), /[\u202e\u2028]|^b\\r/m);
    return plainText(bytes);
  },
  json: (bytes) => stringsOf(JSON.parse(plainText(bytes))).join("\n"),
  csv(bytes) {
    writeFileSync(join(scratch, "read.csv"), READERS.text(bytes));
    const { stdout, stderr } = succeed("sqlite3", ["-json", ":memory:", ".import --csv read.csv t", "select * from t"]);
    assert.equal(stderr, ""); // it tells of ragged rows and stray quotes
    const rows = JSON.parse(stdout || "[]");
    const cells = [...Object.keys(rows[0] ?? {}), ...stringsOf(rows)];
    assert.deepEqual(
      cells.filter((cell) => /^\s*[=+\-@]/.test(cell) && Number.isNaN(Number(cell))),
      [],
    );
    return cells.join("\n");
  },
  xml: readXml,
  svg: readXml,
  pdf: (bytes) => succeed("pdftotext", ["-", "-"], { input: bytes }).stdout,
};

function printedKind(words) {
  if (words.includes("--format")) return words[words.indexOf("--format") + 1];
  return words.includes("slices") ? "csv" : "text";
}

// What a run prints and writes, by kind. A PDF holds the time, so its text stands for it.
function outputsOf(words, env) {
  const cwd = mkdtempSync(join(scratch, "run-"));
  const { stdout, stderr } = succeed(program, words, { cwd, env, encoding: "buffer" });
  const files = readdirSync(cwd).map((name) => [extname(name).slice(1), readFileSync(join(cwd, name))]);
  return [
    ["notes", stderr],
    [printedKind(words), stdout],
    ...files.map(([kind, bytes]) => (kind === "pdf" ? ["pdf-text", READERS.pdf(bytes)] : [kind, bytes])),
  ].filter(([, bytes]) => bytes.length);
}

// `silent` lists the kinds of output that hold no name.
function checkForms(words, silent = []) {
  const outputs = outputsOf(words, { ...process.env, LC_ALL: "C" });
  assert.ok(outputs.some(([kind]) => kind !== "notes"));
  for (const [kind, bytes] of outputs) {
    const text = kind === "pdf-text" ? bytes : READERS[kind === "notes" ? "text" : kind]?.(bytes);
    if (text !== undefined && kind !== "notes" && !silent.includes(kind)) {
      assert.ok(text.includes(MARKUP), `${words.join(" ")}: the ${kind} has lost the name:\n${text}`);
    }
  }
  return outputs;
}

function check(words, silent) {
  const outputs = checkForms(words, silent);
  assert.ok(isDeepStrictEqual(outputsOf(words, turkish), outputs), `${words.join(" ")} depends on the locale`);
  return outputs;
}

// On a terminal, the only escapes are ccviz's own: its colours and weights, and clearing its status line.
function checkTerminal(words) {
  const line = [program, ...words].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const env = { ...process.env, TERM: "xterm-256color", NO_COLOR: "" };
  const { stdout } = succeed("script", ["-qec", `stty cols 200; ${line}`, "/dev/null"], { env, encoding: "latin1" });
  const own = new RegExp("\x1b".concat("\\[(?:K|(?:(?:[34]8;2;\\d+;\\d+;\\d+|[34]8;5;\\d+|[0-4]|[349]\\d);?)+m)"), "g");
  assert.match(stdout, own);
  READERS.text(Buffer.from(stdout.replace(own, "").replaceAll("\r\n", "\n"), "latin1"));
}

const interrupted = join(scratch, "interrupted.txt");
writeFileSync(
  interrupted,
  [
    "a-1 [000] d..2. 5.000000: irq_handler_entry: irq=9 name==<x>\x1b[5m",
    "a-1 [000] d..2. 5.000100: irq_handler_exit: irq=9 ret=handled",
    `a-1 [000] d..2. 5.001000: sched_switch: prev_comm=${MARKUP} prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=b next_pid=2 next_prio=120`,
    "",
  ].join("\n"),
);

const VIEWS = [
  ["cores", trace],
  ["cores", trace, "--by", "process"],
  ["cores", trace, "--by", "name"],
  ["cores", trace, "--residency"],
  ["threads", trace],
  ["summary", trace, "--topology", sockets],
  ["calltree", trace],
  ["functions", trace],
  ["functions", trace, "--off-cpu"],
  ["modules", trace],
  ["callers", trace, MARKUP],
  ["source", trace, MARKUP, "--source-dir", scratch],
  ["flame", trace],
  ["compare", trace, after],
  ["info", trace],
  ["why", trace, "--thread", "100"],
  ["path", trace],
  ["blocks", trace],
  ["marks", trace],
  ["events", trace, "--limit", "200"],
  ["sql", trace, "SELECT name, count(*) FROM threads GROUP BY 1"],
  ["locks", namedTrace("locks.dat", NAMES, "lock")],
  ["interrupts", interrupted],
];

for (const words of VIEWS) {
  test(`${words.filter((word) => /^[a-z-]+$/.test(word)).join(" ")}: as a table, as JSON, as CSV and on a terminal`, () => {
    check(words);
    checkTerminal(words);
    const [, json] = check([...words, "--format", "json"]).find(([kind]) => kind === "json");
    const tables = Object.entries(JSON.parse(json)).filter(([, rows]) => rows?.[0]?.constructor === Object);
    for (const [key, rows] of tables) {
      checkForms([...words, "--format", "csv", "--table", key], stringsOf(rows).join().includes(MARKUP) ? [] : ["csv"]);
    }
  });
}

test("JSON gives each name back exactly, but for U+FFFD in place of invalid bytes", () => {
  const valid = NAMES.slice(0, -1).map(String);
  for (const [command, table] of [
    ["cores", "threads"],
    ["functions", "functions"],
  ]) {
    const names = JSON.parse(succeed(program, [command, trace, "--format", "json"]).stdout)[table].map(
      ({ name }) => name,
    );
    assert.deepEqual(names.filter((name) => !/^\ufffd+$/.test(name)).sort(), valid.sort());
    assert.equal(names.length, NAMES.length);
  }
});

test("an insight names a thread", () => {
  const { insights } = JSON.parse(
    succeed(program, ["summary", trace, "--topology", sockets, "--format", "json"]).stdout,
  );
  assert.ok(stringsOf(insights).join().includes(MARKUP));
});

test("pictures, beyond the SVG that those draw", () => {
  for (const words of [
    ["threads", trace],
    ["flame", trace],
  ])
    checkForms([...words, "--format", "json", "-o", "picture.pdf"]);
  for (const kind of ["svg", "pdf", "png"]) check(["cores", trace, "--zoom", "-10ms", "-o", `picture.${kind}`]);
  check(["compare", trace, after, "-o", "picture.svg"]);
  check(["cores", trace, "--matrix"], ["text", "svg"]);
});

test("exports", () => {
  for (const kind of ["xml", "csv"]) {
    const reports = check(["export", trace, "--to", kind, "-o", "report"], [kind]).filter(([each]) => each === kind);
    assert.ok(reports.filter(([, bytes]) => READERS[kind](bytes).includes(MARKUP)).length >= 5);
  }
  for (const form of ["slices", "pprof", "perfetto", "dat"])
    check(["export", trace, "--to", form, ...(form === "slices" ? [] : ["-o", "out.bin"])]);
  const [, folded] = check(["export", trace, "--to", "folded"]).find(([kind]) => kind === "text");
  const stacks = String(folded).trimEnd().split("\n");
  assert.equal(stacks.length, NAMES.length);
  assert.ok(
    stacks.every((stack) => stack.endsWith(" 30") && stack.split(";").length <= 3),
    String(folded),
  );
});

test("names add no markup to a report", () => {
  const page = (...traces) => plainText(check(["report", ...traces]).find(([kind]) => kind === "html")[1]);
  const ask = (html, path) => tool("xmllint", ["--html", "--xpath", path, "-"], { input: html }).stdout.trimEnd();
  const plain = namedTrace("plain.dat", [Buffer.from("plain")]);
  const [hostile, harmless] = [page(trace, after), page(plain, plain)];
  const answers = (html) => ask(html, "string(//script[@id = 'parts'])");
  assert.doesNotMatch(answers(hostile), /</);
  assert.equal(hostile.replace(answers(hostile), ""), harmless.replace(answers(harmless), ""));
  const traces = answers(hostile).match(/^traces +(\S+)$/m)[1];
  assert.ok(inflateSync(Buffer.from(traces, "base64")).includes(MARKUP));
});

test("errors that quote names", () => {
  for (const words of [
    ["cores", trace, "--zoom", "mark:none"],
    ["cores", trace, "--thread", "\x1b[5m\x1b]0;t"],
    ["callers", trace, "5m"],
    ["\x1b[5m"],
  ]) {
    const { status, stderr } = tool(program, words, { encoding: "buffer" });
    assert.notEqual(status, 0);
    assert.match(READERS.text(stderr), /^ccviz: .*\\x1b.*\n$/);
  }
});

async function whileRunning(command, words, use) {
  const child = spawn(command, words, { cwd: scratch, stdio: ["pipe", "pipe", "ignore"] });
  const ending = once(child, "exit");
  try {
    const [firstOutput] = await Promise.race([once(child.stdout, "data"), ending]);
    await use(child.pid, String(firstOutput).trim());
  } finally {
    child.kill("SIGINT");
    child.stdin.end();
    await ending;
  }
}

test("view: its answers, and what it saves", () =>
  whileRunning(program, ["view", trace, "--no-open"], async (_, address) => {
    for (const [kind, route] of [
      ["json", "table?view=functions&count=99"],
      ["json", "table?view=legend&count=99"],
      ["svg", "save?view=legend&format=svg"],
      ["csv", "save?view=legend&format=csv"],
    ]) {
      const response = await fetch(`${address}api/${route}`);
      assert.ok(READERS[kind](Buffer.from(await response.arrayBuffer())).includes(MARKUP), route);
    }
  }));

test("top: a live process", () =>
  whileRunning("sh", ["-c", "printf '=<x>\\033[5m\\n\\377\"' >/proc/self/comm; echo named; read -r _"], (pid) => {
    const words = ["top", "-p", String(pid), "--lifetime"];
    for (const [format, kind] of [
      ["table", "text"],
      ["json", "json"],
      ["csv", "csv"],
    ]) {
      assert.match(
        READERS[kind](succeed(program, [...words, "--format", format], { encoding: "buffer" }).stdout),
        /=<x>.*\[5m/,
      );
    }
    checkTerminal(words);
  }));

test("no command that shows a trace is left out above", () => {
  const showNoTrace = ["record", "recover", "doctor", "tune", "run", "calibrate", "place", "symbolize"];
  // Advice has names only as globs, which advise.test.js tries.
  const tried = [...VIEWS.map(([name]) => name), "advise", "export", "report", "view", "top"];
  assert.deepEqual(
    commandNames().filter((name) => ![...tried, ...showNoTrace].includes(name)),
    [],
  );
});
