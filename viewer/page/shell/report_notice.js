// What a report of a large trace holds in full, and what only in summary.
import { fill, h } from "../core/dom.js";
import { contents, hasDetail } from "../core/report_parts.js";
import { range, rangeText } from "../core/selection.js";
import { update, watch } from "../core/state.js";
import { shownView } from "../views/view.js";
import { button } from "../widgets/controls.js";

const LISTS_EVENTS = ["events", "interrupts"];

function words() {
  if (hasDetail(range())) return "This range has full detail. The trace is too large to have it everywhere:";
  const snaps =
    "The trace is too large for this report, so ranges snap to its summaries, and picking threads changes no figure.";
  return contents.windows.length ? `${snaps} Full detail:` : snaps;
}

export function reportNotice() {
  const [text, kinds] = [h("span"), h("span")];
  const windows = contents.summaries.length ? contents.windows : [];
  const element = h(
    "p",
    { class: "report-notice" },
    text,
    ...windows.map((window) => button(rangeText(window), () => update(window))),
    kinds,
  );
  watch(element, () => {
    const lacksKinds = contents.left_out.length > 0 && LISTS_EVENTS.includes(shownView());
    fill(text, contents.summaries.length > 0 && words());
    fill(
      kinds,
      lacksKinds && `This report leaves out these kinds of event: ${[...new Set(contents.left_out)].join(", ")}.`,
    );
    element.hidden = !contents.summaries.length && !lacksKinds;
  });
  return element;
}
