// Writes the fuzzers' first inputs, from the traces that the command tests make. usage: seeds.js FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { perfData, sampledPerfData, switchRecordsPerfData } from "../commands/traces/perf_data.js";
import { perfetto } from "../commands/traces/perfetto.js";
import { folded, ftraceLayouts, ftraceOddities, perfScript, sampledScript, switchRecordsScript, wrappers } from "../commands/traces/text.js";

const seeds = {
  ftrace_text: [...Object.values(ftraceLayouts), ftraceOddities],
  perf_script: [perfScript, sampledScript, switchRecordsScript],
  folded: [folded],
  wrappers: Object.values(wrappers).map((wrap) => wrap(ftraceLayouts.plugin)),
  perf_data: [
    perfData(), perfData({ pipe: true }), perfData({ bigEndian: true }), perfData({ compressed: true, lost: true }),
    sampledPerfData(), sampledPerfData({ pipe: true, dwarf: true }), switchRecordsPerfData(), switchRecordsPerfData({ coreWide: true }),
  ],
  perfetto: [perfetto(), perfetto({ compact: true, lost: true }), perfetto({ compressed: true })],
  topology: [
    "# CPU,Core,Socket,Node,,L1d,L1i,L2,L3\n0,0,0,0,,0,0,0,0\n1,0,0,0,,0,0,0,0\n2,1,1,1,,1,1,1,1\n",
    "CPU NODE SOCKET CORE L1d:L1i:L2:L3 ONLINE MAXMHZ\n0 0 0 0 0:0:0:0 yes 4800.0\n1 - - - - no -\n2 0 0 1 1:1:1:0 yes 3600.0\n",
  ],
  selection: ["1.5s-1800ms\n0-1\na*\n1\ntotal:asc", "5.5-\n0,1\n2\n[ab]\nname\n", "-500ms"],
  request: ["127.0.0.1\n/token/", "localhost:80\n/token/api/legend?zoom=1-2us&thread=1&core=0-1&sort=name"],
};

for (const [target, inputs] of Object.entries(seeds)) {
  const folder = join(process.argv[2], target);
  mkdirSync(folder, { recursive: true });
  inputs.forEach((input, index) => writeFileSync(join(folder, String(index)), input));
}
