/** The server's HTTP routes. A refusal is thrown as an error with the server's reason. */

const MENU_PATIENCE_MS = 2000;

async function call(route, options) {
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error("the table cannot be reached: is rummy play still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.reason);
  return answer;
}

const post = (route, body) => call(route, { method: "POST", body: JSON.stringify(body) });

/** All that can be chosen at this server. It changes only when the server is restarted. */
export let menu = await call("menu");

const menuListeners = [];

export const onMenuChange = (listener) => menuListeners.push(listener);
export const rulesNamed = (name) => menu.rules.find((rules) => rules.name === name);

/** Whether the menu has changed. A server that does not answer leaves it as it is. */
export async function refreshMenu() {
  const signal = AbortSignal.timeout(MENU_PATIENCE_MS);
  const latest = await call("menu", { signal }).catch(() => menu);
  if (JSON.stringify(latest) === JSON.stringify(menu)) return false;
  menu = latest;
  for (const listener of menuListeners) listener();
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

/** A file's text. The server knows the encodings that editors use. */
export async function readRecord(file) {
  const limit = menu.max_record_bytes;
  if (file.size > limit) throw new Error(`a record may be at most ${limit / 1000} kB`);
  return (await call("read", { method: "POST", body: file })).record;
}

export async function joinRoom(code, name) {
  await refreshMenu();
  return post("join", { code, name });
}
