// Dependencies between folders point one way, as docs/architecture.md lays them out.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "./run.js";

// What each folder may include beside itself, from the lowest up: a folder, or just one file of it.
const MAY_USE = {
  include: [],
  base: ["include"],
  events: ["base"],
  symbols: ["base", "events"],
  formats: ["base", "events", "symbols"],
  collector: ["include", "base", "events", "symbols", "formats"],
  analyzer: ["base", "events", "formats/read.h"],
  tuner: ["base", "events", "collector", "analyzer"],
  render: ["base", "events"],
  views: ["base", "events", "formats/pprof/write.h", "analyzer", "render"],
  viewer: ["base", "events", "analyzer", "render", "views"],
  api: ["include", "base", "analyzer", "render", "views"],
  cli: ["base", "events", "formats", "collector", "analyzer", "tuner", "render", "views", "viewer"],
  packaging: ["base", "cli"],
};
const OUTSIDE_THE_PRODUCT = ["bench", "build", "docs", "examples", "node_modules", "tests"];

// The folders that may include each library's headers.
const LIBRARY_USERS = [
  [/^(cairo|pango)/, ["render"]],
  [/^microhttpd/, ["viewer"]],
  [/^sqlite3/, ["views"]],
  [/^cJSON/, ["symbols", "render", "viewer"]],
  [/^(elfutils|libiberty|libelf|gelf|dwarf)/, ["symbols"]],
  [/tracefs\.h/, ["collector"]],
  [/^(traceevent|event-parse|hwloc)/, ["formats", "collector"]],
];

const sourcesOf = (folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => /\.[ch]$/.test(file))
    .map((file) => join(folder, file));

const includes = Object.keys(MAY_USE).flatMap((folder) =>
  sourcesOf(folder).flatMap((file) =>
    [...readFileSync(join(root, file), "utf8").matchAll(/^\s*#\s*include\s*(["<])(.*?)[">]/gm)].map(
      ([, quote, name]) => {
        const header = name.startsWith("ccviz/") ? `include/${name}` : name;
        return { folder, file, header, isOurs: quote === '"' || header.split("/")[0] in MAY_USE };
      },
    ),
  ),
);

const assertNone = (wrong) =>
  assert.deepEqual(
    wrong.map(({ file, header }) => `${file} includes ${header}`),
    [],
  );

test("every folder of C has its place, above all that it uses", () => {
  const folders = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && !OUTSIDE_THE_PRODUCT.includes(entry.name))
    .map(({ name }) => name)
    .filter((name) => sourcesOf(name).length);
  const order = Object.keys(MAY_USE);
  assert.deepEqual(folders.sort(), [...order].sort());
  order.forEach((folder, index) =>
    MAY_USE[folder].forEach((used) =>
      assert.ok(order.slice(0, index).includes(used.split("/")[0]), `${folder} is not above ${used}`),
    ),
  );
});

test("a folder includes only what it may use", () => {
  const allowed = ({ folder, header }) =>
    !header.includes("..") &&
    [folder, ...MAY_USE[folder]].some((used) => header === used || header.startsWith(`${used}/`));
  assertNone(includes.filter((include) => include.isOurs && !allowed(include)));
});

test("each library stays within the folders that wrap it", () => {
  assertNone(
    includes.filter(
      ({ folder, header, isOurs }) =>
        !isOurs && LIBRARY_USERS.some(([pattern, users]) => pattern.test(header) && !users.includes(folder)),
    ),
  );
});
