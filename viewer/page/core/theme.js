// Light or dark: as the system is, until the user chooses.
import { notify, state, update } from "./state.js";

const system = matchMedia("(prefers-color-scheme: dark)");
system.addEventListener("change", notify);

export const isDark = () => (state.theme ? state.theme === "dark" : system.matches);
export const toggleTheme = () => update({ theme: isDark() ? "light" : "dark" });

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
