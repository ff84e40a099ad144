/** The latest finished games, with their records. docs/server.md gives the stored format. */

import { StoredRecord } from "./storage.js";

const MOST_GAMES = 50;
/** Browsers allow a site about five million, and the statistics must still fit. */
const MOST_CHARACTERS = 1_000_000;

const stored = new StoredRecord("games");

/** The latest first. Null if what is stored cannot be read: it is then left as it is. */
export function readGames() {
  const { games = [] } = stored.read() ?? { games: null };
  return Array.isArray(games) && games.every(isGame) ? games : null;
}

export const forgetGames = () => stored.write({ games: [] });
export const keptGame = (id) => readGames()?.find((game) => game.id === id);

/** Keep a finished game, once however often the page is loaded. */
export function keepGame({ game: { id, record, holders, view }, rules }) {
  if (!readGames() || !record || keptGame(id)) return;
  const { seat, winner, scores } = view;
  const names = holders.map((all) => all.join(" / "));
  const ended = new Date().toISOString();
  const game = { id, ended, rules, names, seat, winner, scores, cost: null, record };
  stored.update(({ games = [] }) => ({
    games: latestThatFit([game, ...games.filter((other) => other.id !== id)]),
  }));
}

/** Of games with their records, the latest first: as many as storage is to hold. */
export function latestThatFit(games) {
  let characters = 0;
  const fits = ({ record }) => (characters += record.length) <= MOST_CHARACTERS;
  return games.slice(0, MOST_GAMES).filter(fits);
}

export function noteGameCost(id, cost) {
  const noted = (game) => (game.id === id ? { ...game, cost } : game);
  if (keptGame(id)) stored.update(({ games = [] }) => ({ games: games.map(noted) }));
}

export function download(record, when = new Date()) {
  const local = new Date(when - 60_000 * when.getTimezoneOffset()).toISOString();
  const link = document.createElement("a");
  link.download = `${local.slice(0, 19).replace("T", "-").replaceAll(":", "")}.rummy`;
  // As plain text, some browsers would add ".txt" to the name.
  link.href = `data:application/octet-stream,${encodeURIComponent(record)}`;
  link.click();
}

function isGame(game) {
  const texts = [game?.id, game?.rules, game?.record];
  return (
    texts.every((text) => typeof text === "string") &&
    [game.names, game.scores].every(Array.isArray) &&
    Number.isFinite(Date.parse(game.ended))
  );
}
