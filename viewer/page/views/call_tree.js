// The Call Tree, with its hot path and a root of the user's choice.
import { recall, remember } from "../core/memory.js";
import { range } from "../core/selection.js";
import { amend, state, update, watch } from "../core/state.js";
import { columnChooser, shownColumns } from "../widgets/column_chooser.js";
import { button, shownIf } from "../widgets/controls.js";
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

/** Another selection may have another hot path. */
const samples = () => JSON.stringify([range(), state.threads]);

/** Which rows are on the hot path, and whether they are marked. */
class HotPath {
  #place = `hot path of ${treeShape()}`;
  #path = recall(this.#place, { keys: /** @type {number[]} */ ([]), from: WHOLE_TREE, isShown: false, samples: "" });
  toggle = button("Show Hot Path", () =>
    this.#path.keys.length ? this.#change({ isShown: !this.#path.isShown }) : this.expand(WHOLE_TREE),
  );

  /** @param {() => TableWidget} table */
  constructor(table) {
    this.table = table;
    this.toggle.ariaPressed = String(this.#path.isShown);
    watch(this.toggle, () => {
      if (!this.#path.keys.length || this.#path.samples === samples()) return;
      if (this.#path.isShown) this.expand(this.#path.from);
      else this.#change({ keys: [] });
    });
  }

  /** @param {object} changes */
  #change(changes) {
    remember(this.#place, (this.#path = { ...this.#path, ...changes }));
    this.toggle.ariaPressed = String(this.#path.isShown);
    this.table().draw();
  }

  /** @param {number} key */
  marks = (key) => this.#path.isShown && this.#path.keys.includes(key);

  /** @param {number[]} keys */
  take = (keys) => this.#change({ keys });

  /** @param {number} from */
  expand(from) {
    branches.once = { hot: from };
    this.#change({ from, isShown: true, samples: samples() });
    this.table().refresh();
  }
}

/** @param {number} key */
function setRoot(key) {
  branches.setOpen(key, true);
  update({ root: key });
}

function build() {
  branches = new Branches(`calltree ${treeShape()}`);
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
    isHot: ({ key }) => hot.marks(key),
    isSelected: ({ key }) => key === state.node,
    select: ({ id, key }) => update({ function: id ?? -1, node: key }),
    toggle: ({ key, open }) => (branches.setOpen(key, !open), table.refresh()),
    menu: (row) => [
      { label: "Expand Hot Path", run: () => hot.expand(row.key) },
      { label: "Set Root", run: () => setRoot(row.key) },
      ...functionMenu(row.id, row.key),
    ],
    loaded(answer, asked) {
      if (asked.hot !== undefined) hot.take(answer.hot_path);
      rootButton.disabled = answer.node === null;
      branches.loaded(answer, asked);
      if (asked.find !== undefined && answer.found_key) amend({ node: answer.found_key });
    },
  });
  if (state.function < 0 && branches.isNew) hot.expand(WHOLE_TREE);
  const controls = [
    ...flagControls("calltree"),
    button("Expand Hot Path", () => hot.expand(current()), "flame"),
    hot.toggle,
    rootButton,
    shownIf(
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
