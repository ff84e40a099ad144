/** In place of the server's HTTP routes: those that the page can answer by itself. */

import { MENU } from "./local/exported.js";
import { saveTable } from "./local/saved.js";
import { loadBots, newTable, randomId } from "./local/setup.js";
import { TableRules } from "./local/wording.js";

const ROUTES = {
  menu: () => MENU,
  rules(choice) {
    const rules = new TableRules(choice);
    return { name: rules.name, ...rules.inWords() };
  },
  async open(request) {
    const [table, code] = [newTable(request), randomId()];
    await loadBots(table); // so that a failed fetch leaves the deal screen as it was filled in
    saveTable({ code, ...table });
    return { code, token: code };
  },
};

export async function call(route, { body = "{}" } = {}) {
  if (!(route in ROUTES)) throw new Error("that needs a table with a server");
  return ROUTES[route](JSON.parse(body));
}
