// The list of events and the sums of interrupts follow the range.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../commands/run.js";
import { dragAcross, eventually, openTab, pageTest, serve, spot } from "./browser.js";

const lines = [
  "idle-0 [000] 1.000000: sched_switch: idle:0 [120] R ==> web:10 [120]",
  "web-10 [000] 1.010000: irq_handler_entry: irq=40 name=<b>disk</b>",
  "web-10 [000] 1.011000: irq_handler_exit: irq=40 ret=handled",
  "web-10 [000] 1.070000: softirq_entry: vec=3",
  "web-10 [000] 1.075000: softirq_exit: vec=3",
  "web-10 [000] 1.100000: sched_switch: web:10 [120] S ==> idle:0 [120]",
];
writeFileSync(join(scratch, "interrupted.txt"), `${lines.join("\n")}\n`);
const { address } = await serve("interrupted.txt");
const cells = (page, key) => page.locator(`[role$=grid]:visible .body [data-key="${key}"]`).allTextContents();

pageTest("the events and interrupts that are listed are those of the range", address, async (page) => {
  await dragAcross(page, await spot(page, 0.05, 0), await spot(page, 0.5, 0));
  await openTab(page, "Events");
  await eventually(() => cells(page, "text"), ["irq=40 name=<b>disk</b>", "irq=40 ret=handled"]);
  await openTab(page, "Interrupts");
  await eventually(() => cells(page, "irq"), ["40"]);
});
