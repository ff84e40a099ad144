/** What the page asks of the server, other than from a seat. A refusal is thrown. */

import { changed } from "./changes.js";
import { call } from "./routes.js";

const MENU_PATIENCE_MS = 2000;

const post = (route, body) => call(route, { method: "POST", body: JSON.stringify(body) });

/** All that can be chosen at this server. It changes only when the server is restarted. */
export let menu;
while (!(menu = await call("menu").catch(() => null)))
  await new Promise((resolve) => setTimeout(resolve, MENU_PATIENCE_MS));

const menuListeners = [];

export const onMenuChange = (listener) => menuListeners.push(listener);
/** A table may go without `people`, `review` or `coach`. */
export const offers = (feature) => menu.offers.includes(feature);
export const rulesNamed = (name) => menu.rules.find((rules) => rules.name === name);

/** Whether the menu has changed. A server that does not answer leaves it as it is. */
export async function refreshMenu() {
  const signal = AbortSignal.timeout(MENU_PATIENCE_MS);
  const latest = await call("menu", { signal }).catch(() => menu);
  if (JSON.stringify(latest) === JSON.stringify(menu)) return false;
  menu = latest;
  for (const listener of menuListeners) listener();
  changed();
  return true;
}

/** The name, summary and rulebook of a preset with house rules. */
export const describeRules = (choice) => post("rules", choice);

export async function openRoom(setup) {
  if (await refreshMenu()) throw new Error("the rules or bots on offer have changed: look again");
  return post("open", setup);
}

/** `source` is `{record}` or `{ticket}`. Without a `seat`, the first person's is reviewed. */
export const reviewGame = (source, seat) => post("review", { ...source, seat });

export const openRetry = (source, setup) => post("retry", { ...source, ...setup });

export const openGuided = (choice) => post("guided", choice);

/** A file's text. The server knows the encodings that editors use. */
export async function readRecord(file) {
  const limit = menu.max_record_bytes;
  if (file.size > limit) throw new Error(`that file is too big: the limit is ${limit / 1000} kB`);
  return (await call("read", { method: "POST", body: file })).record;
}

export async function joinRoom(code, name, token) {
  await refreshMenu();
  return post("join", { code, name, token });
}
