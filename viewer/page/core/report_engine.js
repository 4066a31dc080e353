// Runs a report's engine: the server's own C, compiled to WebAssembly. viewer/engine/engine.c is the other side.
import { bytesOf } from "./report_parts.js";

/** @typedef {{memory: WebAssembly.Memory, calls: Record<string, (...words: number[]) => number>, isOpen: boolean}} Engine */

const NO_SUCH_FILE = 8; // WASI's EBADF, which is what every call to the system gets

/** @type {Promise<Engine> | undefined} */
let running;

/** @returns {Promise<Engine>} */
async function start() {
  if (!globalThis.WebAssembly) throw new Error("this report needs WebAssembly, which the browser has turned off");
  const system = new Proxy({}, { get: (_, name) => () => (String(name).startsWith("environ") ? 0 : NO_SUCH_FILE) });
  const code = (await bytesOf("engine")) ?? new Uint8Array();
  const { exports } = (await WebAssembly.instantiate(code, { wasi_snapshot_preview1: system })).instance;
  const calls = /** @type {Engine["calls"]} */ (exports);
  calls._initialize();
  return { memory: /** @type {WebAssembly.Memory} */ (exports.memory), calls, isOpen: false };
}

/** Gives the copy's address and size. A text gets a NUL after it. @type {(engine: Engine, data: Uint8Array | string) => number[]} */
function copyIn({ memory, calls }, data) {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const address = calls.engine_allocate(bytes.length + 1) >>> 0;
  new Uint8Array(memory.buffer, address).set(bytes);
  return [address, bytes.length];
}

/** @type {(engine: Engine, call: () => number) => string} */
function answerOf({ memory, calls }, call) {
  let status;
  try {
    status = call();
  } catch {
    running = undefined; // its state is unknown, so the next question starts it anew
    throw new Error("this query was ended, most likely for the memory that it needs; zoom in, or pick fewer threads");
  }
  const rest = new Uint8Array(memory.buffer, calls.engine_body() >>> 0);
  const text = new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  if (status !== 200) throw new Error(text);
  return text;
}

/** The engine shares the page's thread, so input and painting get a turn before each question. */
function turn() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => ((port1.onmessage = resume), port2.postMessage(0))).then(() => port1.close());
}

/** The text that the server would answer. @param {string} address */
export async function engineRoute(address) {
  const traces = await bytesOf("traces");
  if (!traces) throw new Error("this report holds no events; open the trace with `ccviz view`");
  await turn();
  const engine = await (running ??= start());
  if (!engine.isOpen) answerOf(engine, () => engine.calls.engine_open(...copyIn(engine, traces)));
  engine.isOpen = true;
  return answerOf(engine, () => engine.calls.engine_route(copyIn(engine, address)[0]));
}

/** A window on a finished result. @type {(query: string, result: Uint8Array) => Promise<any>} */
export async function engineTable(query, result) {
  const engine = await (running ??= start());
  return JSON.parse(
    answerOf(engine, () => engine.calls.engine_table(copyIn(engine, query)[0], ...copyIn(engine, result))),
  );
}
