// Light or dark: as the system is, until the user or a link chooses.
import { recall, remember } from "./memory.js";
import { notify } from "./state.js";

const system = matchMedia("(prefers-color-scheme: dark)");
system.addEventListener("change", notify);

const linked = new URLSearchParams(location.hash.slice(1)).get("theme");
if (linked && !recall("theme", "")) remember("theme", linked);

export const isDark = () => recall("theme", system.matches ? "dark" : "light") === "dark";

export function toggleTheme() {
  remember("theme", isDark() ? "light" : "dark");
  notify();
}

export function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
}

/** The style sheet's colours and font, for drawing on a canvas. */
export function inks() {
  const style = getComputedStyle(document.body);
  const of = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  return {
    background: of("background"),
    lane: of("lane"),
    border: of("border"),
    text: of("text"),
    muted: of("muted"),
    accent: of("accent"),
    hot: of("hot"),
    font: style.fontFamily,
  };
}
