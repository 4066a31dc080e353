// A chart whose lanes are threads. A click on a wait describes it, with an arrow from its waker.
import { threadList } from "../core/query.js";
import { clickedStretch, closeWait, followWaker, showWait } from "../shell/wait_details.js";
import { Timeline } from "./timeline.js";

/** @import {Query} from "../core/types.js" */

/** The clicked thread and its waker get lanes, whether or not the view lists them. */
function guests() {
  const clicked = clickedStretch();
  return clicked && threadList([clicked.lane, clicked.waker?.thread ?? clicked.lane]);
}

/** @type {(label: string, query: () => Query, fit?: boolean) => Timeline} */
export const threadTimeline = (label, query, fit = false) =>
  new Timeline({
    label,
    fit,
    query: () => ({ ...query(), guests: guests() }),
    gutter: 200,
    laneHeights: [20, 44],
    describe: ({ lane, band, where }) => ({ ...where, view: "threads", thread: lane.id, state: band?.occupant }),
    outlined: clickedStretch,
    follow: followWaker,
    clicked: ({ lane, band, where }) =>
      band ? showWait(lane.id, band.occupant, Number(where.start), Number(where.end)) : closeWait(),
  });
