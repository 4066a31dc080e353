// Starts the page, and keeps the current view on it.
import { fill, h } from "./core/dom.js";
import { sentence } from "./core/feed.js";
import { traceIndex } from "./core/selection.js";
import { watch } from "./core/state.js";
import { applyTheme } from "./core/theme.js";
import { warningBanner } from "./core/warnings.js";
import { detailsPanel } from "./shell/details.js";
import { header, viewTabs } from "./shell/header.js";
import { listenForKeys } from "./shell/keys.js";
import { open } from "./shell/opening.js";
import { reportNotice } from "./shell/report_notice.js";
import { toolbar } from "./shell/toolbar.js";
import { buildCurrentView, currentView } from "./views/all.js";
import { hideTooltip, titleIfCut } from "./widgets/popup.js";

function stage() {
  const element = h("main", { role: "tabpanel" });
  let built = "";
  watch(element, () => {
    const view = currentView();
    const wanted = [view.key, traceIndex(), view.variant?.()].join();
    if (wanted === built) return;
    built = wanted;
    hideTooltip();
    fill(element, buildCurrentView());
  });
  return element;
}

watch(document.body, applyTheme);
try {
  await open();
  fill(
    document.body,
    header(),
    viewTabs(),
    toolbar(),
    reportNotice(),
    warningBanner,
    h("div", { class: "work" }, stage(), detailsPanel()),
  );
  listenForKeys();
  addEventListener("pointerover", titleIfCut);
} catch (error) {
  fill(document.body, h("p", { class: "notice", role: "alert" }, sentence(error)));
}
