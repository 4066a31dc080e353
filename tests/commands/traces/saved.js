// Hands a trace's bytes to the program.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { program, scratch, tool } from "../run.js";

let files = 0;

// The path of a new file, whose name says nothing of its format.
export function saved(contents) {
  const path = join(scratch, `input-${files++}`);
  writeFileSync(path, contents);
  return path;
}

export const piped = (contents, ...words) => tool("sh", ["-c", 'cat "$0" | "$@"', saved(contents), program, ...words]);
