// ccviz view and ccviz report from the outside: what they print, and what the server lets in.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { failure, fixture, output, program, scratch } from "./run.js";

const trace = fixture("server-free.dat");

// Runs `use` with the server's address, then interrupts it. Gives what it said on standard error.
async function whileServing(words, env, use) {
  const server = spawn(program, ["view", trace, ...words], { cwd: scratch, env: { PATH: process.env.PATH, ...env } });
  const [notes, ending] = [text(server.stderr), once(server, "exit")];
  try {
    const [line] = await Promise.race([once(server.stdout, "data"), ending]);
    await use(new URL(String(line)), server);
  } finally {
    server.kill("SIGINT");
  }
  assert.deepEqual(await ending, [0, null], await notes);
  return notes;
}

async function visit(address, options = {}) {
  const [response] = await once(request(address, { agent: false, ...options }).end(), "response");
  const { statusCode: status, headers, socket } = response;
  return { status, headers, socket, body: await text(response) };
}

test("the server wants its token, a loopback Host and GET, and sends a strict policy", () =>
  whileServing(["--no-open"], {}, async (address) => {
    assert.match(address.href, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
    const page = await visit(address);
    assert.equal(page.status, 200);
    assert.match(page.headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
    assert.equal((await visit(address.origin)).status, 403);
    assert.equal((await visit(address, { headers: { host: "example.test" } })).status, 403);
    assert.equal((await visit(address, { method: "POST" })).status, 405);
    assert.equal((await visit(`${address}api/chart?view=cores&columns=99999`)).status, 400);
    assert.equal(
      (await visit(`${address}api/table?view=legend&threads=${Array.from({ length: 20_000 }, (_, i) => 2 * i)}`))
        .status,
      200,
    );
  }));

test("every view can be saved, and requests share one connection", () =>
  whileServing([fixture("server-pinned.dat"), "--no-open"], {}, async (address) => {
    const agent = new Agent({ keepAlive: true });
    const { rows } = JSON.parse((await visit(`${address}api/table?view=functions&search=search_index&count=1`)).body);
    const views = "legend distance matrix residency threads insights summary calltree callers functions modules source";
    const sockets = new Set();
    for (const view of [...views.split(" "), "compare"]) {
      for (const [format, opening] of Object.entries({ svg: /<svg/, csv: /^[\w.]+,/ })) {
        const saved = await visit(`${address}api/save?view=${view}&format=${format}&function=${rows[0].id}`, { agent });
        assert.match(saved.body, opening, view);
        sockets.add(saved.socket);
      }
    }
    assert.match((await visit(`${address}api/save?view=flame&format=svg`)).body, /search_index/);
    assert.equal(sockets.size, 1);
    agent.destroy();
  }));

test("idle connections do not keep a request waiting", () =>
  whileServing(["--no-open"], {}, async (address) => {
    const idle = Array.from({ length: 200 }, () => connect(address.port, "127.0.0.1"));
    await Promise.all(idle.map((socket) => once(socket, "connect")));
    assert.equal((await visit(`${address}api/table?view=legend`)).status, 200);
    assert.deepEqual(
      idle.filter((socket) => socket.readableEnded || socket.destroyed),
      [],
      "none had to time out",
    );
    for (const socket of idle) socket.destroy();
  }));

const sql = (address, query) => `${address}api/table?view=sql&count=1&--query=${encodeURIComponent(query)}`;
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

// The server's child forks the workers.
const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);

test("a slow query holds up no other, and ends with its request", { timeout: 120_000 }, () =>
  whileServing(["--no-open"], {}, async (address, server) => {
    const slow = request(sql(address, `${ENDLESS} SELECT count(*) FROM n`), { agent: false })
      .on("error", () => {})
      .end();
    const workers = () => childrenOf(server.pid).flatMap(childrenOf);
    while (!workers().length) await setTimeout(10);
    const [busy] = workers();
    assert.equal((await visit(`${address}api/table?view=legend`)).status, 200);
    assert.ok(workers().includes(busy));
    slow.destroy();
    while (workers().includes(busy)) await setTimeout(10);
  }),
);

test("a query whose worker is killed, as for want of memory, fails alone", { timeout: 120_000 }, () =>
  whileServing(["--no-open"], {}, async (address, server) => {
    const answer = visit(sql(address, `${ENDLESS} SELECT count(*) FROM n`));
    const workers = () => childrenOf(server.pid).flatMap(childrenOf);
    while (!workers().length) await setTimeout(10);
    process.kill(Number(workers()[0]), "SIGKILL");
    assert.match((await answer).body, /this query was ended/);
    assert.equal((await visit(`${address}api/table?view=legend`)).status, 200);
  }),
);

test("a long CSV file comes in pieces, whole or visibly cut short", { timeout: 120_000 }, () =>
  whileServing(["--no-open"], {}, async (address, server) => {
    const [rows, padding] = [20_000, "x".repeat(1000)];
    const query = `${ENDLESS} SELECT i, printf('%.1000c', 'x') AS p FROM n LIMIT ${rows}`;
    const file = `${address}api/save?view=sql&format=csv&--query=${encodeURIComponent(query)}`;
    const { body, headers } = await visit(file);
    assert.equal(headers["transfer-encoding"], "chunked");
    assert.ok(body === `i,p\n${Array.from({ length: rows }, (_, i) => `${i + 1},${padding}\n`).join("")}`);

    const [unread] = await once(request(file, { agent: false }).end(), "response");
    for (const worker of childrenOf(server.pid).flatMap(childrenOf)) process.kill(Number(worker), "SIGKILL");
    await assert.rejects(text(unread), /aborted/);
    assert.equal((await visit(`${address}api/table?view=legend`)).status, 200);
  }),
);

test("each run has its own token, and a port in use is named", () =>
  whileServing(["--no-open"], {}, async (first) => {
    await whileServing(["--no-open"], {}, (second) => assert.notEqual(second.pathname, first.pathname));
    assert.match(
      failure(1, "view", trace, "--port", first.port),
      new RegExp(`127.0.0.1:${first.port}.*already in use`),
    );
  }));

test("over ssh it prints the line that forwards its port", async () => {
  let port;
  const notes = await whileServing(
    [],
    { SSH_CONNECTION: "192.0.2.1 50000 192.0.2.7 2222", USER: "me" },
    (address) => ({ port } = address),
  );
  assert.ok(notes.includes(`ssh -N -L ${port}:127.0.0.1:${port} -p 2222 me@192.0.2.7`), notes);
});

test("it hands the address to the browser", { timeout: 120_000 }, async () => {
  const [browser, opened] = [join(scratch, "browser"), join(scratch, "opened")];
  writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" >opening && mv opening opened\n', { mode: 0o755 });
  await whileServing([], { BROWSER: browser }, async (address) => {
    while (!existsSync(opened)) await setTimeout(10);
    assert.equal(readFileSync(opened, "utf8"), address.href);
  });
});

test("wrong use is refused before anything is served", () => {
  assert.match(failure(2, "view", trace, "--port", "70000"), /--port/);
  assert.match(failure(2, "view", trace, "--source-dir", "nowhere"), /nowhere is not a directory/);
  assert.match(failure(1, "view", "absent.dat"), /absent\.dat/);
  writeFileSync(join(scratch, "kept.html"), "a systrace");
  assert.match(failure(2, "report", "kept.html", "-o", "./kept.html"), /the trace itself/);
});

test("a report is the same each time, and names nothing on the network", () => {
  const html = output("report", trace, "-o", "-");
  assert.equal(output("report", trace, "-o", "-"), html);
  assert.doesNotMatch(html, /https?:/);
});
