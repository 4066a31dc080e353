// What the server does to a table (viewer/server/outline.c), for a report that has no server: sort, search, fold, cut.

/** @import {Query, Row, Table} from "./types.js" */
/** @typedef {{row: Row, parent?: Branch, children: Branch[], leadsToMatch?: boolean, matches?: boolean}} Branch */

const collator = new Intl.Collator("en", { numeric: true });

/** @type {(rows: Row[]) => Branch[]} */
function branchesOf(rows) {
  /** @type {Branch[]} */
  const path = [];
  return rows.map((row) => {
    const branch = { row, parent: path[row.depth - 1], children: [] };
    branch.parent?.children.push(branch);
    return (path[row.depth] = branch);
  });
}

/** Nulls come last. @type {(table: Table, sort: string) => (a: Branch, b: Branch) => number} */
function comparison(table, sort) {
  const [key, direction] = sort.split(":");
  const column = table.columns.findIndex((each) => each.key === key);
  return ({ row: left }, { row: right }) => {
    const [a = null, b = null] = [left.values[column], right.values[column]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "string" ? collator.compare(a, String(b)) : Number(a) - Number(b);
    return direction === "asc" ? order : -order;
  };
}

/** @type {(table: Table, branches: Branch[], search: string) => void} */
function markMatches(table, branches, search) {
  const searched = table.columns.map(({ kind, detail }) => !detail && (kind === "text" || kind === "id"));
  for (const branch of branches) {
    const found = branch.row.texts.some((text, i) => searched[i] && text.toLowerCase().includes(search));
    branch.matches = found || branch.parent?.matches;
    for (let above = found && branch.parent; above; above = above.parent) above.leadsToMatch = true;
  }
}

/** @type {(table: Table, query: Query) => Table} */
export function windowOn(table, query) {
  const branches = branchesOf(table.rows);
  const byKey = (/** @type {unknown} */ key) => branches.find(({ row }) => row.key === key);
  const root = byKey(query.root);
  const tops = root ? [root] : branches.filter(({ parent }) => !parent);
  const search = String(query.search ?? "").toLowerCase();
  if (search) markMatches(table, branches, search);

  const hotPath = [];
  for (
    let step = query.hot === 0 ? tops[0] : byKey(query.hot);
    step;
    step = step.children.find(({ row }) => row.marked)
  )
    hotPath.push(step);
  const goal = branches.find(({ row }) => row.id === query.find) ?? hotPath.at(-1);
  const opened = [];
  for (let above = goal?.parent; above; above = above.parent) opened.push(above.row.key);
  const open = new Set([
    ...opened,
    ...String(query.open ?? "")
      .split(",")
      .map(Number),
  ]);

  const compare = comparison(table, String(query.sort ?? ""));
  /** @type {Row[]} */
  const shown = [];
  /** @type {(family: Branch[], depth: number) => void} */
  function list(family, depth) {
    for (const { row, children, matches, leadsToMatch } of family.toSorted(compare)) {
      if (search && !matches && !leadsToMatch) continue;
      const isOpen = children.length ? Boolean(leadsToMatch) || query.unfold === true || open.has(row.key) : null;
      shown.push({ ...row, depth, open: isOpen });
      if (isOpen) list(children, depth + 1);
    }
  }
  list(tops, 0);

  const first = Math.min(Number(query.first ?? 0), shown.length);
  const found = shown.findIndex(({ key }) => key === goal?.row.key);
  const isCut = table.rows.length < table.total;
  return {
    ...table,
    first,
    total: shown.length,
    rows: shown.slice(first, first + Number(query.count)),
    opened,
    hot_path: hotPath.map(({ row }) => row.key),
    found: found < 0 ? null : found,
    warnings: [
      ...table.warnings,
      ...(isCut ? [`this report holds the first ${table.rows.length} of ${table.total} rows`] : []),
    ],
  };
}
