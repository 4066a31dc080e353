// ccviz sql, against the views, the sqlite3 program, and a story worked out on paper.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { failure, fixture, json, output, program, root, scratch, tool } from "./run.js";

const server = fixture("server-free.dat");
const rows = (trace, query, ...words) => json("sql", trace, query, ...words).rows;

// In ms.  core 0: a a . b b . a a
//         core 1: . . . a a . . .
const change = (ms, core, from, to) =>
  `${from[0]}-${from[1]} [00${core}] d..2. 5.00${ms}000: sched_switch: prev_comm=${from[0]} prev_pid=${from[1]} ` +
  `prev_prio=120 prev_state=S ==> next_comm=${to[0]} next_pid=${to[1]} next_prio=120\n`;
const [idle, a, b] = [
  ["swapper", 0],
  ["a", 11],
  ["=b", 12],
];
const story = join(scratch, "story.txt");
writeFileSync(
  story,
  [
    change(0, 0, idle, a),
    change(2, 0, a, idle),
    change(3, 0, idle, b),
    change(3, 1, idle, a),
    change(5, 0, b, idle),
    change(5, 1, a, idle),
    change(6, 0, idle, a),
    change(8, 0, a, idle),
  ].join(""),
);
const starts = (from, ...words) =>
  rows(story, `SELECT start_ns / 1000000 AS ms FROM ${from} ORDER BY 1`, ...words).map(({ ms }) => ms);

test("limits that are pushed down keep exactly the rows that meet them", () => {
  assert.deepEqual(starts("slices"), [0, 3, 3, 6]);
  assert.deepEqual(starts("slices WHERE end_ns >= 5000000"), [3, 3, 6]);
  assert.deepEqual(starts("slices WHERE end_ns > 5000000"), [6]);
  assert.deepEqual(starts("slices WHERE start_ns <= 3e6 AND start_ns > 0.5"), [3, 3]);
  assert.deepEqual(starts("slices WHERE start_ns < 3500000 AND end_ns > 4500000"), [3, 3]);
  assert.deepEqual(starts("slices WHERE start_ns = 6000000 OR core = 1 OR end_ns < 2500000"), [0, 3, 6]);
  assert.deepEqual(starts("slices WHERE core IN (1, 7, -1, 'x') AND end_ns < 1e30"), [3]);
  assert.deepEqual(starts("slices(2000000, 6000000)"), [3, 3]);
  assert.deepEqual(starts("slices(NULL, 1)"), [0]);
  assert.deepEqual(starts("slices", "--zoom", "4-7ms", "--thread", "a"), [3, 6]);
  assert.deepEqual(starts("slices", "--core", "1"), [3]);
});

test("a join by overlap gives the time in common", () => {
  const query = `SELECT sum(overlap_ns(x.start_ns, x.end_ns, y.start_ns, y.end_ns)) AS both
                 FROM slices x, slices(x.start_ns, x.end_ns) y WHERE x.core = 0 AND y.core = 1`;
  assert.deepEqual(rows(story, query), [{ both: 2_000_000 }]);
});

test("values keep their types, and names stay text", () => {
  assert.deepEqual(rows(story, "SELECT 1 << 40 AS n, 0.5 AS n, NULL AS none, max(t.name) FROM threads t"), [
    { n: 2 ** 40, "n:2": 0.5, none: null, "max(t.name)": "a" },
  ]);
  assert.equal(output("sql", story, "SELECT name FROM threads WHERE tid = 12", "--format", "csv"), `name\n"'=b"\n`);
  assert.deepEqual(rows(story, "SELECT 123456789012 / 1e9 AS s"), [{ s: 123.456789012 }]);
  assert.deepEqual(rows(story, "SELECT name FROM threads WHERE 0"), []);
  assert.deepEqual(rows(story, "SELECT fields ->> 'next_pid' AS next FROM events WHERE core = 1"), [
    { next: 11 },
    { next: 0 },
  ]);
});

test("rows stream in batches, and none is lost between them", () => {
  for (const count of [4096, 10_000]) {
    const counted = rows(
      story,
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${count}) SELECT i FROM n`,
    );
    assert.deepEqual(
      counted.map(({ i }) => i),
      Array.from({ length: count }, (_, i) => i + 1),
    );
  }
});

test("a view as a function gives its command's rows", () => {
  const pick = ({ tid, cross_core_switches, run_ns }) => ({ tid, cross_core_switches, run_ns });
  assert.deepEqual(
    rows(server, "SELECT * FROM legend(2e9, 3.5e9)").map(pick),
    json("cores", server, "--zoom", "2-3.5s").threads.map(pick),
  );
  const names = (list) => list.map(({ name }) => name);
  assert.deepEqual(
    names(rows(server, "SELECT name FROM callers(NULL, NULL, 'main')")),
    names(Object.values(json("callers", server, "main")).find(Array.isArray)),
  );
  assert.deepEqual(names(rows(server, "SELECT name FROM threads_view(NULL, NULL, 'worker-1')")), ["worker-1"]);
  assert.deepEqual(names(rows(server, "SELECT name FROM summary_hot_path")), names(json("summary", server).hot_path));
});

test("a view's warnings reach the query's result once, however it is printed", () => {
  const query = "SELECT count(*) FROM advise UNION ALL SELECT count(*) FROM ADVISE_RULES(0, 5e6), advise(0, 6e6)";
  const own = json("sql", story, "SELECT 1").warnings;
  const added = json("advise", story).warnings.filter((warning) => !own.includes(warning));
  assert.ok(added.length);
  const expected = [...own, ...added.map((warning) => `advise: ${warning}`)];
  for (const words of [[], ["--top", "5"]])
    assert.deepEqual(
      json("sql", story, query, ...words).warnings.filter((warning) => !warning.startsWith("advise_rules: ")),
      expected,
    );
  assert.match(tool(program, ["sql", story, query, "--format", "csv"]).stderr, /advise: this takes every thread/);
});

test("an argument that cannot be used is refused, not passed over", () => {
  assert.match(failure(1, "sql", story, "SELECT * FROM legend('2ms', '3ms')"), /'2ms' is no time/);
  assert.match(failure(1, "sql", story, "SELECT * FROM slices(0, 1e9, 'a')"), /no third argument/);
  assert.match(failure(1, "sql", story, "SELECT * FROM threads(0, 1)"), /takes no range/);
});

test("no table depends on how the trace is cut into chunks", () => {
  const env = { ...process.env, CCVIZ_CHUNK_ROWS: "100", CCVIZ_MEMORY: "0.05" };
  const input = ["slices", "states", "wakes", "migrations", "marks"]
    .flatMap((table) => [table, `${table}(2e9, 3e9)`])
    .map((from) => `SELECT * FROM ${from};\n`)
    .join("");
  const lines = (options) => tool(program, ["sql", server, "--format", "csv"], options).stdout.split("\n").sort();
  const whole = lines({ input });
  assert.ok(whole.length > 1000);
  assert.deepEqual(lines({ input, env }), whole);
});

const questions = [...readFileSync(join(root, "docs/sql.md"), "utf8").matchAll(/```sql\n(.*?)```/gs)].map(
  ([, query]) => query,
);

test("the manual's first query equals the legend", () => {
  for (const trace of [server, fixture("server-pinned.dat"), fixture("format-v1.dat")]) {
    const rebuilt = rows(trace, questions[0]);
    const keys = Object.keys(rebuilt[0]);
    assert.deepEqual(
      rebuilt,
      json("cores", trace).threads.map((row) => Object.fromEntries(keys.map((key) => [key, row[key]]))),
    );
  }
});

test("each of the manual's ten queries has an answer, and the sqlite3 program gives the same from the export", () => {
  assert.equal(questions.length, 10);
  output("export", server, "--to", "sqlite", "-o", "server.sqlite");
  for (const query of questions) {
    const ours = rows(server, query);
    assert.ok(ours.length, query);
    if (/(slices|legend)\(/.test(query)) continue; // a file has tables, but no functions
    assert.deepEqual(ours, JSON.parse(tool("sqlite3", ["-json", "server.sqlite", query]).stdout), query);
  }
});

test("a query can only read, and a wrong one gets SQLite's message", () => {
  for (const query of [
    "ATTACH 'made.db' AS x",
    "CREATE TABLE t(a)",
    "VACUUM INTO 'made.db'",
    "PRAGMA temp_store_directory = '.'",
    "BEGIN ",
  ])
    assert.match(failure(2, "sql", story, query), /can only read the trace/, query);
  assert.equal(existsSync(join(scratch, "made.db")), false);
  assert.match(failure(1, "sql", story, "SELECT load_extension('x')"), /not authorized/);
  assert.match(failure(2, "sql", story, "SELECT readfile('x')"), /no such function: readfile/);
  assert.match(
    failure(2, "sql", story, 'SELECT "nonsense" FROM slices'),
    /no such column: nonsense; `ccviz sql --schema`/,
  );
  assert.match(failure(2, "sql", story, "SELECT 1; SELECT 2"), /one statement at a time/);
  assert.match(failure(2, "sql", story, "SELECT * FROM functions"), /has no .*samples/);
});

test("--schema describes every column", () => {
  const { columns } = json("sql", server, "--schema");
  assert.deepEqual(
    columns.filter(({ meaning }) => !meaning),
    [],
  );
  const ofSlices = columns.filter(({ table, type }) => table === "slices" && type !== "table").map(({ name }) => name);
  assert.deepEqual(ofSlices, Object.keys(rows(server, "SELECT * FROM slices LIMIT 1")[0]));
});

test("queries come from standard input too", () => {
  const input = "SELECT ';' AS a;\n\nSELECT\n2 AS b";
  assert.equal(tool(program, ["sql", story, "--format", "csv"], { input }).stdout, 'a\n";"\nb\n2\n');
  const saved = "\ufeffSELECT 1 AS a; SELECT 2 AS b;; -- two; on a line\r\n/* the; end */\r\n";
  const { status, stdout } = tool(program, ["sql", story, "--format", "csv"], { input: saved });
  assert.deepEqual([status, stdout], [0, "a\n1\nb\n2\n"]);
});

test("at the prompt, Ctrl-C stops a query and the next one is answered", async () => {
  const child = spawn("script", ["-qec", `exec '${program}' sql '${story}'`, "/dev/null"]);
  let seen = "";
  child.stdout.on("data", (bytes) => (seen += bytes));
  child.stdin.on("error", () => {}); // it may be gone before the last key
  // Ctrl-C also drops what the terminal has not passed on yet, so each step is typed until it shows.
  const typeUntil = async (isDone, ...keys) => {
    for (let tries = 0; !isDone(); tries++) {
      assert.ok(tries < 300, seen);
      child.stdin.write(keys[tries % keys.length]);
      await setTimeout(200);
    }
  };
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;\n";
  try {
    await typeUntil(() => /ccviz> /.test(seen), "");
    await typeUntil(() => /interrupted/.test(seen), endless, "\x03");
    await typeUntil(() => /\b42\b/.test(seen), "\x03", "SELECT 6 * 7;\n");
    await typeUntil(() => child.exitCode !== null, "\x04");
    assert.equal(child.exitCode, 0);
  } finally {
    child.kill();
  }
});
