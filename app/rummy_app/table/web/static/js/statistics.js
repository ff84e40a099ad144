/** The player's record, by rules and table size. docs/server.md gives its stored format. */

import { StoredRecord } from "./storage.js";

const GAMES_REMEMBERED = 50;
const UNPLAYED = {
  played: 0,
  won: 0,
  streak: 0,
  best_streak: 0,
  best_score: null,
  fewest_moves: null,
  fastest_win: null,
};

const stored = new StoredRecord("statistics");

/** Null if what is stored cannot be read. It is then left as it is, until a reset. */
export function readStatistics() {
  const record = stored.read();
  if (!record) return null;
  const { tables = {}, counted = [] } = record;
  const sound = tables && Object.values(tables).every(isTally) && Array.isArray(counted);
  return sound ? { tables, counted } : null;
}

export function tallyOf(statistics, rules, players) {
  return statistics.tables[`${rules}/${players}`] ?? UNPLAYED;
}

/** What was counted stays counted, or a finished game that is still open would come back. */
export function resetStatistics(openGame) {
  const counted = readStatistics()?.counted ?? (openGame?.over ? [openGame.id] : []);
  stored.write({ tables: {}, counted });
}

/** A shared device's games are nobody's own, and a retry or an unplayed deal is no loss. */
export function counts({ game, seats, retry }) {
  const { round, history, seat } = game.view;
  const begun = game.over || round > 1 || history.some((event) => event.seat === seat);
  return begun && !retry && seats.filter(({ yours }) => yours).length === 1;
}

/** Count a finished or abandoned game, once however often the page is loaded. */
export function countGame(state) {
  const { game, rules, seats } = state;
  const statistics = readStatistics();
  if (!statistics || !counts(state) || statistics.counted.includes(game.id)) return;
  const table = `${rules}/${seats.length}`;
  stored.update(({ tables = {}, counted = [] }) => {
    if (counted.includes(game.id)) return {};
    return {
      tables: { ...tables, [table]: withGame(tables[table] ?? UNPLAYED, game) },
      counted: [...counted, game.id].slice(-GAMES_REMEMBERED),
    };
  });
}

function withGame(before, { over, view, turns, seconds }) {
  const tally = { ...before, played: before.played + 1, streak: 0 };
  if (over) tally.best_score = Math.max(before.best_score ?? 0, view.scores[view.seat]);
  if (view.winner !== view.seat) return tally;
  return {
    ...tally,
    won: before.won + 1,
    streak: before.streak + 1,
    best_streak: Math.max(before.best_streak, before.streak + 1),
    fewest_moves: Math.min(before.fewest_moves ?? Infinity, turns),
    fastest_win: Math.min(before.fastest_win ?? Infinity, Math.ceil(seconds)),
  };
}

function isTally(tally) {
  return Object.entries(UNPLAYED).every(
    ([name, unplayed]) => Number.isFinite(tally?.[name]) || tally?.[name] === unplayed,
  );
}
