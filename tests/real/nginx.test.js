// nginx's two workers spend their time compressing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHealthy, assertPath, assertWhole, summaryOf } from "./summaries.js";

const summary = summaryOf("nginx", "default");

test("nginx's Hot Path merges its workers, and ends in zlib", () => {
  assertPath(summary, "nginx (2 processes)", "ngx_http_output_filter", "deflate (libz)");
});
test("zlib's debug package is named", () => assert.match(summary.said, /libz\.so\.1.*zlib1g-dbgsym/));
test("nginx's stacks are whole", () => assertWhole(summary));
test("nginx is healthy", () => assertHealthy("nginx"));
