// Zooming and panning with the pointer: drag over a range, Shift+drag, the wheel, and the scroll bar.
import { clamp, drag, h } from "../core/dom.js";
import { canZoom, pan, range, rangeLength, setRange, wholeLength, zoom } from "../core/selection.js";
import { watch } from "../core/state.js";
import { hideTooltip } from "../widgets/popup.js";

const CLICK_SLOP_PX = 4;
const WHEEL_PX_TO_DOUBLE = 240;
const WHEEL_LINE_PX = 33;

/** A length of time to four digits. @param {number} ns */
export function durationText(ns) {
  const power = clamp(Math.floor(Math.log10(ns) / 3), 0, 3);
  return `${Number((ns / 1000 ** power).toPrecision(4))} ${["ns", "µs", "ms", "s"][power]}`;
}

/**
 * @param {HTMLElement} target
 * @param {() => {left: number, width: number}} plot where time runs, within the target
 * @param {(event: PointerEvent) => void} clicked
 * @returns {HTMLElement} the band that shows a range while it is dragged
 */
export function listenForGestures(target, plot, clicked) {
  const label = h("span");
  const band = h("div", { class: "range-band", hidden: "" }, label);
  const shareAt = (/** @type {MouseEvent} */ { x }) =>
    (x - target.getBoundingClientRect().left - plot().left) / plot().width;

  /** @param {PointerEvent} press */
  function dragToPan(press) {
    const { start } = range();
    drag(press, (event) => setRange(start + (shareAt(press) - shareAt(event)) * rangeLength(), rangeLength(), true));
  }

  /** @param {PointerEvent} press */
  function dragToZoom(press) {
    const ends = (/** @type {PointerEvent} */ event) =>
      [press, event].map((each) => clamp(shareAt(each), 0, 1)).sort((a, b) => a - b);
    /** @param {PointerEvent} event */
    function moved(event) {
      const [from, to] = ends(event);
      band.hidden = !canZoom() || (to - from) * plot().width < CLICK_SLOP_PX;
      band.style.left = `${plot().left + from * plot().width}px`;
      band.style.width = `${(to - from) * plot().width}px`;
      label.textContent = durationText(Math.max((to - from) * rangeLength(), 1));
      if (!band.hidden) hideTooltip();
    }
    drag(press, moved, (event) => {
      const [from, to] = ends(event);
      if (event.type === "pointerup" && !band.hidden)
        setRange(range().start + from * rangeLength(), (to - from) * rangeLength());
      else if (event.type === "pointerup" && Math.abs(event.x - press.x) < CLICK_SLOP_PX) clicked(event);
      band.hidden = true;
    });
  }

  /** @param {WheelEvent} event */
  function wheel(event) {
    const unit = event.deltaMode ? WHEEL_LINE_PX : 1;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!canZoom()) return;
    if (event.ctrlKey || event.metaKey)
      zoom(2 ** ((event.deltaY * unit) / WHEEL_PX_TO_DOUBLE), clamp(shareAt(event), 0, 1));
    else if (sideways) pan(((event.deltaX || event.deltaY) * unit) / plot().width);
    else return;
    event.preventDefault();
  }

  target.addEventListener("wheel", wheel, { passive: false });
  target.addEventListener("pointerdown", (press) => {
    if (press.button === 1 || (press.button === 0 && press.shiftKey)) dragToPan(press);
    else if (press.button === 0) dragToZoom(press);
  });
  return band;
}

export function scrollBar() {
  const thumb = h("div", { class: "thumb" });
  const track = h(
    "div",
    { class: "time-bar", role: "scrollbar", "aria-orientation": "horizontal", "aria-label": "Time" },
    thumb,
  );
  const slack = () => wholeLength() - rangeLength();
  track.addEventListener("pointerdown", (press) => {
    const travel = Math.max(track.clientWidth - thumb.offsetWidth, 1);
    const toPointer = press.x - track.getBoundingClientRect().left - thumb.offsetWidth / 2;
    if (press.target === track) setRange((toPointer / travel) * slack(), rangeLength(), true);
    const { start } = range();
    drag(press, ({ x }) => setRange(start + ((x - press.x) / travel) * slack(), rangeLength(), true));
  });
  watch(track, () => {
    const place = range().start / slack() || 0;
    track.hidden = !canZoom();
    track.ariaValueNow = String(Math.round(place * 100));
    thumb.style.setProperty("--size", `max(28px, ${Math.min(rangeLength() / wholeLength(), 1) * 100}%)`);
    thumb.style.setProperty("--place", String(clamp(place, 0, 1)));
  });
  return track;
}
