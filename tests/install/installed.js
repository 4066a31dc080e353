// Installs what is already built into scratch folders.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { program, root, tool } from "../commands/run.js";

export const build = dirname(program);

// The standard output of a program that must succeed, with no warning.
export function quietly(command, words, options) {
  const { status, stdout, stderr } = tool(command, words, options);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout;
}

export const make = (...words) =>
  quietly("make", ["-s", `BUILD=${relative(root, build)}`, ...words], {
    cwd: root,
    env: { ...process.env, MAKEFLAGS: "" },
  });

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => !statSync(join(folder, path)).isDirectory())
    .sort();

export const neededBy = (binary) =>
  [...quietly("readelf", ["-d", binary]).matchAll(/NEEDED.*\[(.*)\]/g)].map(([, name]) => name);

export const GRAPHICS_OR_HTTP = /cairo|pango|gobject|font|microhttpd|libX|libx11/;
