// memcached is wholly stripped, and spends its time sending replies.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertHealthy, assertWhole, summaryOf } from "./summaries.js";

const summary = summaryOf("memcached", "default");

test("memcached's hottest function is its own, and its Hot Path ends in a system call", () => {
  assert.match(summary.hottest_function, /^memcached\+0x/);
  assert.match(summary.path.at(-1), /^(sendmsg|epoll_wait) \(libc\)$/); // which one depends on how busy the host is
});
test("memcached's stacks are whole", () => assertWhole(summary));
test("memcached is healthy", () => assertHealthy("memcached"));
