// The Call Tree, with its hot path and a root of the user's choice.
import { range } from "../core/selection.js";
import { state, update, watch } from "../core/state.js";
import { columnChooser } from "../widgets/column_chooser.js";
import { button, enabledIf } from "../widgets/controls.js";
import { panel } from "../widgets/panels.js";
import { Branches, functionMenu, functionTable } from "./function_rows.js";
import { belowTimeline, listing, sortBy } from "./view.js";

/** @import {Row} from "../core/types.js" */
/** @import {TableWidget} from "../widgets/table.js" */

const WHOLE_TREE = 0;

let branches = new Branches();

const query = () => ({ ...listing("calltree"), external: state.external, root: state.root, ...branches.query() });

function build() {
  branches = new Branches();
  if (state.function < 0) branches.once = { hot: WHOLE_TREE };
  /** @type {Set<number>} */
  let hotPath = new Set();
  let hotFrom = WHOLE_TREE;
  let showsHotPath = true;
  /** @type {Row | undefined} */
  let current;

  /** @param {number} key */
  function expandHotPath(key) {
    hotFrom = key;
    branches.once = { hot: key };
    showHotPath(true);
    table.refresh();
  }

  /** @param {boolean} shown */
  function showHotPath(shown) {
    showsHotPath = shown;
    hotSwitch.ariaPressed = String(shown);
    table.draw();
  }

  /** @param {Row | undefined} row */
  function setRoot(row) {
    if (!row) return;
    branches.open.add(row.key);
    update({ root: row.key });
  }

  const columns = columnChooser("calltree", () => table);
  /** @type {TableWidget} */
  const table = functionTable({
    label: "Call Tree",
    query,
    sortBy,
    shows: columns.shows,
    isHot: ({ key }) => showsHotPath && hotPath.has(key),
    isSelected: ({ id, key }) => (current ? key === current.key : id === state.function),
    select(row) {
      current = row;
      rootButton.disabled = false;
      update({ function: row.id ?? -1 });
    },
    toggle: ({ key }) => (branches.toggle(key), table.refresh()),
    menu: (row) => [
      { label: "Expand Hot Path", run: () => expandHotPath(row.key) },
      { label: "Set Root", run: () => setRoot(row) },
      ...functionMenu(row.id),
    ],
    loaded(answer, asked) {
      if (asked.hot !== undefined) hotPath = new Set(answer.hot_path);
      branches.loaded(answer, asked);
    },
  });

  // Another selection may have another hot path.
  const samples = () => JSON.stringify([range(), state.threads]);
  let hotPathOf = samples();
  watch(table.element, () => {
    if (hotPathOf === samples()) return;
    hotPathOf = samples();
    if (showsHotPath && hotPath.size) expandHotPath(hotFrom);
    else hotPath.clear();
  });

  const hotSwitch = button("Show Hot Path", () =>
    hotPath.size ? showHotPath(!showsHotPath) : expandHotPath(WHOLE_TREE),
  );
  const rootButton = button("Set Root", () => setRoot(current));
  hotSwitch.ariaPressed = String(state.function < 0);
  rootButton.disabled = true;
  const controls = [
    button("Expand Hot Path", () => expandHotPath(current?.key ?? WHOLE_TREE), "flame"),
    hotSwitch,
    rootButton,
    enabledIf(
      button("Reset Root", () => update({ root: 0 })),
      () => state.root > 0,
    ),
    columns.button,
  ];
  return belowTimeline(panel("Call Tree", table.element, ...controls));
}

/** @type {import("./view.js").View} */
export const calltree = {
  key: "calltree",
  title: "Call Tree",
  build,
  saves: query,
  variant: () => String(state.external),
  lists: "functions",
  folds: true,
};
