// A locale unlike C in every way: a decimal comma, a dotless i, and bytes that are not UTF-8.
import assert from "node:assert/strict";
import { join } from "node:path";
import { scratch, tool } from "./run.js";

const name = "tr_TR.ISO-8859-9";
export const turkish = {
  ...process.env,
  LOCPATH: scratch,
  LC_ALL: name,
  LANG: name,
  LANGUAGE: "tr",
  LSAN_OPTIONS: "detect_leaks=0", // glibc's newlocale leaks its copy of LOCPATH
};

const { stderr } = tool("localedef", ["-i", "tr_TR", "-f", "ISO-8859-9", join(scratch, name)]);
assert.equal(tool("locale", ["decimal_point"], { env: turkish }).stdout, ",\n", stderr);
