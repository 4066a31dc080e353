// The top of the page: the trace's name, the views' tabs, and saving, theme and help.
import { fill, h } from "../core/dom.js";
import { isReport } from "../core/report.js";
import { trace, traces } from "../core/selection.js";
import { watch } from "../core/state.js";
import { toggleTheme } from "../core/theme.js";
import { currentView, tabbedViews } from "../views/all.js";
import { goTo } from "../views/view.js";
import { button, iconButton } from "../widgets/controls.js";
import { showKeys } from "./keys.js";
import { openSaveMenu } from "./save.js";

function tabs() {
  const element = h("nav", { role: "tablist", "aria-label": "Views" });
  watch(element, () => {
    const views = tabbedViews();
    if (element.textContent !== views.map(({ title }) => title).join(""))
      fill(
        element,
        ...views.map(({ key, title }) =>
          h("button", { role: "tab", "data-view": key, onclick: () => goTo(key) }, title),
        ),
      );
    views.forEach((view, i) => (element.children[i].ariaSelected = String(view === currentView())));
  });
  return element;
}

function traceName() {
  const element = h("p", { class: "trace" });
  watch(element, () => {
    const isBoth = currentView().key === "compare";
    const name = isBoth ? traces.map((each) => each.name).join(" → ") : trace().name;
    fill(element, h("strong", {}, name), !isBoth && trace().about).title = isBoth ? "" : trace().about;
    document.title = `${name} · ${currentView().title} · ccviz`;
  });
  return element;
}

export function header() {
  const logo = h("img", { src: document.querySelector("link[rel=icon]")?.getAttribute("href"), alt: "" });
  return h(
    "header",
    { class: "top" },
    h("h1", {}, logo, "ccviz"),
    tabs(),
    traceName(),
    !isReport && button("Save", openSaveMenu, "save"),
    iconButton("theme", "Light or dark", "T", toggleTheme),
    iconButton("help", "Keys", "?", showKeys),
  );
}
