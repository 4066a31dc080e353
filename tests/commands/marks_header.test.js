// <ccviz/marks.h> in programs of each dialect, under strict warnings.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, scratch, tool } from "./run.js";

const STRICT = ["-O2", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror", `-I${join(root, "include")}`];
const include = "#include <ccviz/marks.h>\n#include <pthread.h>\nvoid other(void);\n";
writeFileSync(join(scratch, "main.c"), `${include}int main(void) { CCVIZ_MARK_SCOPE("a"); other(); return 0; }\n`);
writeFileSync(join(scratch, "other.c"), `${include}void other(void) { ccviz_mark("b"); }\n`);

for (const [compiler, ...flags] of [
  ["cc", "-std=c89"],
  ["cc", "-std=c17", "-static"],
  ["cc", "-DCCVIZ_NO_MARKS"],
  ["c++", "-xc++", "-std=c++11"],
  ["clang", "-std=c99"],
]) {
  test(`two files that make marks link and run: ${compiler} ${flags.join(" ")}`, () => {
    const built = tool(compiler, [...STRICT, ...flags, "main.c", "other.c", "-o", "marking"]);
    assert.equal(built.status, 0, built.stderr);
    assert.equal(tool(join(scratch, "marking"), []).status, 0);
  });
}
