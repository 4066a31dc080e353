// A control for each of a view's flags, made from the table of views.
import { h } from "../core/dom.js";
import { flagsOf, flagTitle, flagValue, setFlag } from "../core/flags.js";
import { watch } from "../core/state.js";
import { button } from "./controls.js";

/** @import {Flag} from "../core/types.js" */

/** @param {Flag} flag */
function toggle({ name, help }) {
  const control = button(flagTitle(name), () => setFlag(name, flagValue(name) ? "" : "1"));
  control.title = help;
  watch(control, () => (control.ariaPressed = String(Boolean(flagValue(name)))));
  return control;
}

/** A list where its value is written "a|b", and otherwise a field that takes effect on Enter. @param {Flag} flag */
function field({ name, value, help }) {
  const options = /^[a-z-]+(\|[a-z-]+)+$/.test(value) && ["", ...value.split("|")];
  const control = options
    ? h("select", {}, ...options.map((option) => h("option", { value: option }, option || "–")))
    : h("input", { type: "text", placeholder: value, spellcheck: "false", autocomplete: "off", maxlength: 1000 });
  const apply = () => setFlag(name, control.value.trim());
  control.addEventListener("change", apply);
  control.onkeydown = ({ key }) => void (key === "Enter" && apply());
  let shown = "";
  watch(control, () => shown !== flagValue(name) && (control.value = shown = flagValue(name)));
  return h("label", { class: "flag", title: help }, flagTitle(name), control);
}

/** @param {string} view */
export const flagControls = (view) => flagsOf(view).map((flag) => (flag.value ? field(flag) : toggle(flag)));
