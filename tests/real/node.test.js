// Node's functions are named from its perf map or its jitdump.
import assert from "node:assert/strict";
import { test } from "node:test";
import { summaryOf } from "./summaries.js";

for (const source of ["map", "jitdump"]) {
  test(`the hottest function in Node, from a ${source}`, () => {
    const summary = summaryOf("node", source);
    assert.equal(summary.hottest_function, "checksum");
    const rows = summary.functions.filter(({ name }) => name.includes("checksum"));
    assert.deepEqual(
      rows.map((row) => [row.source_file, row.function_line]),
      [["/opt/hot.js", 2]],
    );
  });
}

test("without either, Node's flag is named", () => assert.match(summaryOf("node", "plain").said, /--perf-basic-prof/));
