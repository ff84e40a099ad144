/** What the player's moves cost a round, game by game. docs/server.md gives the stored format. */

import { reviewGame } from "./api.js";
import { keptGame, noteGameCost } from "./games.js";
import { counts } from "./statistics.js";
import { StoredRecord } from "./storage.js";

const MOST_GAMES = 1000;

const stored = new StoredRecord("costs");
let latestAsked = null;

/** The earliest first. Null if what is stored cannot be read: it is then left as it is. */
export function readCosts() {
  const { games = [] } = stored.read() ?? { games: null };
  const isCost = (game) => Number.isFinite(game?.cost) && game.rounds > 0;
  return Array.isArray(games) && games.every(isCost) ? games : null;
}

export const resetCosts = () => stored.write({ games: [] });

/** Have a finished game reviewed. If that fails, the page's next load asks again. */
export async function countCost(state) {
  const { id, record, sheet, view } = state.game;
  const isCounted = () => readCosts()?.some((game) => game.id === id);
  // The kept game remembers it over a reset of the statistics.
  const isNew = id !== latestAsked && !isCounted() && !Number.isFinite(keptGame(id)?.cost);
  if (!record || !state.coached || !counts(state) || !isNew) return;
  latestAsked = id;
  const answer = await reviewGame({ record }, view.seat).catch(() => null);
  if (!answer) return;
  const rounds = sheet.length;
  const cost = Number((answer.review.total_cost / rounds).toFixed(4));
  const table = `${state.rules}/${state.seats.length}`;
  const game = { id, ended: new Date().toISOString(), table, rounds, cost };
  const games = readCosts();
  if (games && !isCounted()) stored.write({ games: [...games, game].slice(-MOST_GAMES) });
  noteGameCost(id, cost);
}

/** The mean cost a round, or null with no games. */
export function meanCost(games) {
  const total = (of) => games.reduce((sum, game) => sum + of(game), 0);
  if (games.length === 0) return null;
  return total(({ cost, rounds }) => cost * rounds) / total(({ rounds }) => rounds);
}
