// The Call Tree, with its hot path and a root of the user's choice.
import { range } from "../core/selection.js";
import { amend, state, update, watch } from "../core/state.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { button, enabledIf } from "../widgets/controls.js";
import { flagControls } from "../widgets/flag_controls.js";
import { panel } from "../widgets/panels.js";
import { Branches, functionMenu, functionTable, hiddenMatches, treeShape } from "./function_rows.js";
import { belowTimeline, listing, sortBy } from "./view.js";

/** @import {TableWidget} from "../widgets/table.js" */

const WHOLE_TREE = 0;

/** @type {Branches} */
let branches;

const query = () => ({
  ...listing("calltree"),
  external: state.external,
  root: state.root,
  node: state.node || undefined,
  ...branches.query(),
});

/** Which rows are on the hot path, and whether they are marked. */
class HotPath {
  /** @type {Set<number>} */
  keys = new Set();
  from = WHOLE_TREE;
  toggle = button("Show Hot Path", () => (this.keys.size ? this.show(!this.isShown()) : this.expand(WHOLE_TREE)));

  /** @param {() => TableWidget} table */
  constructor(table) {
    this.table = table;
    this.toggle.ariaPressed = String(branches.once.hot !== undefined);
  }

  isShown = () => this.toggle.ariaPressed === "true";

  /** @param {boolean} shown */
  show(shown) {
    this.toggle.ariaPressed = String(shown);
    this.table().draw();
  }

  /** @param {number} key */
  expand(key) {
    this.from = key;
    branches.once = { hot: key };
    this.show(true);
    this.table().refresh();
  }

  /** Another selection may have another hot path. */
  followSelection() {
    const samples = () => JSON.stringify([range(), state.threads]);
    let seen = samples();
    watch(this.toggle, () => {
      if (seen === samples()) return;
      seen = samples();
      if (this.isShown() && this.keys.size) this.expand(this.from);
      else this.keys.clear();
    });
  }
}

/** @param {number} key */
function setRoot(key) {
  branches.setOpen(key, true);
  update({ root: key });
}

function build() {
  branches = new Branches(`calltree ${treeShape()}`);
  if (state.function < 0 && branches.isNew) branches.once = { hot: WHOLE_TREE };
  const hot = new HotPath(() => table);
  const columns = columnChooser(
    () => "calltree",
    () => table,
  );
  // The buttons act on the selected row only while it is shown.
  const current = () => (typeof table.table?.node === "number" ? state.node : WHOLE_TREE);
  const rootButton = button("Set Root", () => current() && setRoot(current()));
  /** @type {TableWidget} */
  const table = functionTable({
    label: "Call Tree",
    query,
    sortBy,
    shows: columns.shows,
    isHot: ({ key }) => hot.isShown() && hot.keys.has(key),
    isSelected: ({ key }) => key === state.node,
    select: ({ id, key }) => update({ function: id ?? -1, node: key }),
    toggle: ({ key, open }) => (branches.setOpen(key, !open), table.refresh()),
    menu: (row) => [
      { label: "Expand Hot Path", run: () => hot.expand(row.key) },
      { label: "Set Root", run: () => setRoot(row.key) },
      ...functionMenu(row.id, row.key),
    ],
    loaded(answer, asked) {
      if (asked.hot !== undefined) hot.keys = new Set(answer.hot_path);
      rootButton.disabled = answer.node === null;
      branches.loaded(answer, asked);
      if (asked.find !== undefined && answer.found_key) amend({ node: answer.found_key });
    },
  });
  hot.followSelection();
  const controls = [
    ...flagControls("calltree"),
    button("Expand Hot Path", () => hot.expand(current()), "flame"),
    hot.toggle,
    rootButton,
    enabledIf(
      button("Reset Root", () => update({ root: 0 })),
      () => state.root > 0,
    ),
    columns.button,
  ];
  const element = panel("Call Tree", table.element, ...controls);
  table.element.before(hiddenMatches());
  return belowTimeline(element);
}

/** @type {import("./view.js").View} */
export const calltree = {
  key: "calltree",
  build,
  saves: () => ({ ...query(), shown: shownColumns() }),
  variant: treeShape,
  lists: "functions",
  folds: true,
};
