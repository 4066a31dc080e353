// What lasts through a reload but is no step of history: the theme, columns, open branches, each tab's order.

const PLACE = `ccviz ${location.pathname}`;

/** @returns {Record<string, any>} */
function load() {
  try {
    return JSON.parse(sessionStorage.getItem(PLACE) ?? "{}");
  } catch {
    return {}; // the browser allows this page no storage
  }
}

const remembered = load();

/** @type {<Value>(key: string, usual: Value) => Value} */
export const recall = (key, usual) => remembered[key] ?? usual;

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  remembered[key] = value;
  try {
    sessionStorage.setItem(PLACE, JSON.stringify(remembered));
  } catch {
    // It then lasts while the page is open.
  }
}
