// Samples, wait stacks, marks and call counts from a real kernel, against what the workloads are known to do.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { json, output, root, scratch, tool, program } from "../commands/run.js";
import { resultsOf } from "./results.js";

const guest = resultsOf("samples");

function trace(name) {
  guest.ran(name);
  return guest.path(`${name}.dat`);
}

function profile(name, ...flags) {
  const result = json("functions", trace(name), ...flags);
  return { ...result, of: (wanted) => result.functions.find((row) => row.name === wanted) };
}

const stacks = (name, ...flags) => output("export", trace(name), "--to", "folded", "-o", "-", ...flags);
const csvRows = (text) =>
  text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(","));

const mainThread = (name) => Math.min(...json("cores", trace(name)).threads.map(({ tid }) => tid));

function markNames(name) {
  output("export", trace(name), "--to", "csv", "--summary", "Marks", "-o", name);
  return csvRows(readFileSync(join(scratch, `${name}_MarksSummary.csv`), "utf8")).map((row) =>
    row[1].replaceAll('"', ""),
  );
}

test("known shares come out within 3 points, and 99% of the stacks are whole", (context) => {
  const worker = json("cores", trace("shares")).threads.find(({ tid, pid }) => tid !== pid);
  const { of, total_samples, truncated_percent } = profile("shares", "--thread", String(worker.tid));
  assert.ok(total_samples > 300, `${total_samples} samples`);
  for (const [name, share] of Object.entries({ half: 50, compare_slowly: 30, fifth: 20 })) {
    context.diagnostic(`${name}: ${of(name).inclusive_percent}%`);
    assert.ok(Math.abs(of(name).inclusive_percent - share) <= 3, `${name} has ${of(name).inclusive_percent}%`);
  }
  assert.ok(truncated_percent <= 1, `${truncated_percent}% truncated`);
  assert.ok(of("work").inclusive_samples >= of("half").inclusive_samples + of("compare_slowly").inclusive_samples);
  assert.match(stacks("shares"), /;work;qsort\w*;.*compare_slowly/);
});

test("the trace has source files and lines", () => {
  const file = "tests/guest/workloads/shares.c";
  const { source_file, function_line } = profile("shares").of("half");
  assert.ok(source_file.endsWith(file));
  assert.match(readFileSync(join(root, file), "utf8").split("\n")[function_line - 1], /void half\(/);
  assert.match(tool(program, ["source", trace("shares"), "half"], { cwd: root }).stdout, /%.*BURN\(5 \* TENTH\)/);
});

test("frame pointers give stacks too, at the rate asked for", () => {
  const { total_samples, total_cpu_ms } = profile("fp");
  assert.equal(total_cpu_ms, total_samples * 2);
  assert.match(stacks("fp"), /(start_thread|libc\.so\.6\+0x\w+);(work;)?half/);
});

const places = {
  "a library that was loaded and unloaded": /;main;in_plugin;plugin_work/,
  "the kernel": /;main;in_kernel;getppid;.*(do_syscall_64|el0_svc)/,
  "a signal handler": /;main;raise_signal;.*;in_handler/,
  "code from a JIT": /;main;in_generated_code;countDown/,
  "a forked child": /;main;in_child/,
  "C++, demangled and inlined": /;main;shop::Cart<shop::Item>::total;shop::Item::price;shop::round_price/,
  "a stripped program": /;shares-stripped\+0x\w+;qsort\w*;.*shares-stripped\+0x/,
  "a frame larger than the stack copy": /\[truncated\];under_huge_frame/,
};
for (const [place, stack] of Object.entries(places)) {
  test(`samples are named in ${place}`, () => assert.match(stacks("places").replace(/_\[\w\]/g, ""), stack));
}

test("the vdso is a module", () => {
  assert.ok(
    profile("places").functions.some(
      ({ name, module }) => module === "vdso" && /clock_gettime|\[vdso\]|vdso\+0x/.test(name),
    ),
  );
});

test("a program in another mount namespace is named from its debug file there", () => {
  assert.ok(profile("places").functions.some(({ name, module }) => name === "compare_slowly" && module === "twin"));
});

test("a parent's calls are still counted after a child on its core has ended", () => {
  const { of } = profile("one-core");
  assert.deepEqual([of("errand_often").call_count, of("errand_once").call_count], [300, 1]);
});

test("calls are counted exactly, over threads and children", () => {
  const { of } = profile("errands");
  const counts = ["errand_often", "errand_once", "errand_never", "usleep", "main"].map((name) => of(name).call_count);
  assert.deepEqual(counts, [300, 1, 0, 4, null]);
  assert.match(guest.ran("unmatched", 125).stderr, /--count no_such_function: no function of errands/);
});

test("no probe is left behind, even by a recorder that was killed", () => {
  assert.equal(guest.text("probes-after"), "");
  assert.match(guest.text("probes-of-killed"), /^p:ccviz_/);
  assert.equal(guest.text("probes-after-next"), "");
});

for (const name of ["errands", "namespace", "user"]) {
  test(`marks arrive, and select their span's samples (${name})`, () => {
    assert.deepEqual(markNames(name), ["errands done", "errands done", "errands done", "busy <part>", "naps"]);
    const busy = profile(name, "--zoom", "mark:busy <part>");
    assert.ok(
      busy.of("errand_once").exclusive_samples >= Math.max(10, profile(name).of("errand_once").exclusive_samples - 1),
    );
    const { range } = json("cores", trace(name), "--zoom", "mark:naps");
    assert.ok(range.end_ns - range.start_ns >= 200e6);
  });

  test(`a thread has no samples between its slices (${name})`, () => {
    const tid = mainThread(name);
    const slices = csvRows(output("export", trace(name), "--to", "slices", "-o", "-", "--thread", String(tid)))
      .map(([, start, end]) => [Number(start), Number(end)])
      .sort(([a], [b]) => a - b);
    const samplesIn = (...flags) => profile(name, "--thread", String(tid), ...flags).total_samples;
    const breaks = slices
      .slice(1)
      .map(([start], index) => [slices[index][1] + 1, start])
      .filter(([from, to]) => from < to);
    assert.ok(breaks.length >= 4 && samplesIn() > 0);
    for (const [from, to] of breaks.sort((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, 20)) {
      assert.equal(samplesIn("--zoom", `${from}ns-${to}ns`), 0);
    }
  });
}

for (const name of ["errands", "namespace"]) {
  test(`each wait has the stack that it blocked at (${name})`, () => {
    const { of, no_stack_percent } = profile(name, "--off-cpu", "--thread", String(mainThread(name)));
    assert.ok(no_stack_percent < 25, `${no_stack_percent}% has no stack: is the wait for the recorder in it?`);
    assert.equal(of("do_nanosleep").inclusive_waits, 4);
    assert.ok(of("nap").total_blocked_ms >= 190, `${of("nap").total_blocked_ms} ms`);
  });
}

for (const name of ["attach", "few-files", "cgroup"]) {
  test(`a running target is sampled, and no one else (${name})`, () => {
    const { of } = profile(name, "--all");
    assert.ok(of("toil").exclusive_samples >= 10);
    assert.equal(of("half"), undefined);
    assert.ok(markNames(name).includes("lap"));
  });
}

test("the whole machine is sampled", () => {
  const { of } = profile("machine");
  assert.ok(of("toil") && of("half"));
});

test("an ordinary user is told what needs privilege", () => {
  assert.match(profile("user").warnings.join(), /time in the kernel was not sampled/);
  assert.match(guest.ran("user-waits", 125).stderr, /--waits .* needs root/);
  assert.match(guest.ran("user-count", 125).stderr, /--count needs root/);
});
