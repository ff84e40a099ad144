/** What the player's moves cost a round, game by game. docs/server.md gives the stored formats. */

import { offers, reviewGame } from "./api.js";
import { keptGame, latestThatFit, noteGameCost } from "./games.js";
import { counts } from "./statistics.js";
import { StoredRecord } from "./storage.js";

const MOST_GAMES = 1000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;

const stored = new StoredRecord("costs");
/** A finished game waits here, with its record, until its review has come. */
const unreviewed = new StoredRecord("unreviewed");
/** The ids that this page has asked about, less those that are worth asking about again. */
const asked = new Set();

/** The earliest first. Null if what is stored cannot be read: it is then left as it is. */
export function readCosts() {
  const { games = [] } = stored.read() ?? { games: null };
  const isCost = (game) => Number.isFinite(game?.cost) && game.rounds > 0;
  return Array.isArray(games) && games.every(isCost) ? games : null;
}

/** The games whose cost is still to come, the latest first. */
export const awaitedCosts = () => waitingIn(unreviewed.read());

/** A game that still waits is then reviewed only for the list of games. */
export function resetCosts() {
  stored.write({ games: [] });
  editWaiting((games) => games.map((game) => ({ ...game, table: null })));
}

/** Have a finished game reviewed, once however often the page is loaded. */
export function countCost(state) {
  const { id, record, sheet, view } = state.game;
  const isAmong = (games) => games?.some((game) => game.id === id);
  // The kept game remembers its cost over a reset of the statistics.
  const isKnown = isAmong(readCosts()) || Number.isFinite(keptGame(id)?.cost);
  if (!record || !state.coached || !counts(state)) return;
  if (isKnown || asked.has(id) || isAmong(awaitedCosts())) return;
  const table = `${state.rules}/${state.seats.length}`;
  const ended = new Date().toISOString();
  const game = { id, ended, table, rounds: sheet.length, seat: view.seat, record };
  editWaiting((games) => latestThatFit([game, ...games]));
  collectCosts();
}

/** Review the games that wait. One that the server refuses is left for the page's next load. */
export async function collectCosts(retryMs = FIRST_RETRY_MS) {
  const next = () => awaitedCosts().findLast(({ id }) => !asked.has(id));
  for (let game; offers("review") && (game = next());) {
    asked.add(game.id);
    try {
      const { review } = await reviewGame({ record: game.record }, game.seat);
      noteCost(game.id, Number((review.total_cost / game.rounds).toFixed(4)));
    } catch ({ passing }) {
      if (!passing) continue;
      asked.delete(game.id);
      setTimeout(collectCosts, retryMs, Math.min(2 * retryMs, LONGEST_RETRY_MS));
      return;
    }
  }
}

function noteCost(id, cost) {
  // Meanwhile another tab may have noted it, or the statistics may have been reset.
  const { ended, table, rounds } = awaitedCosts().find((game) => game.id === id) ?? {};
  const others = (games) => games.filter((game) => game.id !== id);
  const inOrder = (games) => games.sort((a, b) => Date.parse(a.ended) - Date.parse(b.ended));
  if (table && readCosts()) {
    stored.update(({ games = [] }) => ({
      games: inOrder([...others(games), { id, ended, table, rounds, cost }]).slice(-MOST_GAMES),
    }));
  }
  noteGameCost(id, cost);
  editWaiting(others);
}

function editWaiting(edit) {
  unreviewed.update((record) => ({ games: edit(waitingIn(record)) }));
}

function waitingIn(record) {
  const games = Array.isArray(record?.games) ? record.games : [];
  return games.filter((game) => typeof game?.record === "string" && game.rounds > 0);
}

/** The mean cost a round, or null with no games. */
export function meanCost(games) {
  const total = (of) => games.reduce((sum, game) => sum + of(game), 0);
  if (games.length === 0) return null;
  return total(({ cost, rounds }) => cost * rounds) / total(({ rounds }) => rounds);
}
