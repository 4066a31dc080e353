// The top of the page: the trace's name, the groups of views and their tabs, and saving, theme and help.
import { fill, h } from "../core/dom.js";
import { remember } from "../core/memory.js";
import { trace, traces } from "../core/selection.js";
import { watch } from "../core/state.js";
import { toggleTheme } from "../core/theme.js";
import { currentGroup, goToGroup, groups, lacks } from "../views/all.js";
import { titleOf } from "../views/tables.js";
import { goTo, shownView } from "../views/view.js";
import { button, iconButton } from "../widgets/controls.js";
import { copyCommand } from "./command.js";
import { showKeys } from "./keys.js";
import { openSaveMenu } from "./save.js";

/** @typedef {{title: string, help: string, isDim: boolean, isShown: boolean, open: () => void}} Tab */

/** @type {(label: string, tabs: () => Tab[]) => HTMLElement} */
function tabList(label, tabs) {
  const element = h("nav", { role: "tablist", "aria-label": label });
  watch(element, () => {
    const all = tabs();
    if (element.textContent !== all.map(({ title }) => title).join(""))
      fill(element, ...all.map(({ title }, i) => h("button", { role: "tab", onclick: () => tabs()[i].open() }, title)));
    all.forEach(({ help, isDim, isShown }, i) => {
      const tab = /** @type {HTMLElement} */ (element.children[i]);
      if (isShown && tab.ariaSelected !== "true") tab.scrollIntoView({ block: "nearest", inline: "nearest" });
      tab.ariaSelected = String(isShown);
      tab.title = help;
      tab.classList.toggle("dim", isDim);
    });
  });
  return element;
}

const groupTabs = () =>
  tabList("Groups of views", () =>
    groups().map((group) => {
      const isDim = Boolean(lacks(group.views[0]));
      const help = `${isDim ? `${lacks(group.views[0])}: ` : ""}${group.views.map(({ title }) => title).join(", ")}`;
      return {
        title: group.title,
        help,
        isDim,
        isShown: group.title === currentGroup().title,
        open: () => goToGroup(group),
      };
    }),
  );

/** The views of the current group, where it has several. */
export function viewTabs() {
  const element = tabList("Views", () => {
    const { title, views } = currentGroup();
    if (shownView() !== "source") remember(`last of ${title}`, shownView());
    element.hidden = views.length < 2;
    return (element.hidden ? [] : views).map((view) => ({
      title: view.title,
      help: lacks(view) || view.summary,
      isDim: Boolean(lacks(view)),
      isShown: view.name === shownView(),
      open: () => goTo(view.name),
    }));
  });
  element.classList.add("views");
  return element;
}

function traceName() {
  const element = h("p", { class: "trace" });
  watch(element, () => {
    const isBoth = shownView() === "compare";
    const name = isBoth ? traces.map((each) => each.name).join(" → ") : trace().name;
    fill(element, h("strong", {}, name), !isBoth && h("span", {}, trace().about)).title = isBoth
      ? name
      : `${name} · ${trace().about}`;
    document.title = `${name} · ${titleOf(shownView())} · ccviz`;
  });
  return element;
}

export function header() {
  const logo = h("img", { src: document.querySelector("link[rel=icon]")?.getAttribute("href"), alt: "" });
  return h(
    "header",
    { class: "top" },
    h("h1", {}, logo, h("span", {}, "ccviz")),
    groupTabs(),
    h(
      "div",
      { class: "about" },
      traceName(),
      button("Save", openSaveMenu, "save"),
      iconButton("command", "Copy as command", "", copyCommand),
      iconButton("theme", "Light or dark", "T", toggleTheme),
      iconButton("help", "Keys", "?", showKeys),
    ),
  );
}
