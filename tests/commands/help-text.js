// What the program's help says of its commands and their flags.
import { output } from "./run.js";

export const commandNames = () => [...output("--help").matchAll(/^ {2}([a-z]+) {2,}\S/gm)].map(([, name]) => name);

export const flagsIn = (help) => [...help.matchAll(/^ {2}(?:-\w, | {4})(--[a-z-]+)/gm)].map(([, flag]) => flag);

export const examplesIn = (help) =>
  help
    .split("\nExamples:\n")[1]
    .trimEnd()
    .split("\n")
    .map((line) => line.trim());
