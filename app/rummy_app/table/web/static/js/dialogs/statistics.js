/** The player's record, with a column for each table size. */

import { menu, offers, rulesNamed } from "../api.js";
import { changed } from "../changes.js";
import { awaitedCosts, meanCost, readCosts, resetCosts } from "../costs.js";
import { button, html } from "../dom.js";
import { tiles } from "../fields.js";
import { figures } from "../figures.js";
import { caption, curve, dot, level, plot } from "../plot.js";
import { session } from "../session.js";
import { readStatistics, resetStatistics, tallyOf } from "../statistics.js";
import { GIVEN_UP, percent } from "../verdicts.js";
import { capitalised, counted } from "../words.js";
import { askFirst, openDialog } from "./dialog.js";

const SIZES = [2, 3, 4];
const ROWS = {
  "Games played": (tally) => tally.played,
  Won: (tally) => tally.won,
  "Win streak": (tally) => tally.streak,
  "Longest streak": (tally) => tally.best_streak,
  "Best score": (tally) => tally.best_score,
  "Fewest turns": (tally) => tally.fewest_moves,
  "Fastest win": (tally) => tally.fastest_win && minutes(tally.fastest_win),
};
/** The cost a round is a mean over this many games, since one game's is mostly luck. */
const RECENT_GAMES = 10;
const GAMES_PLOTTED = 100;
const UNREADABLE =
  "The stored statistics are damaged, or come from a later version. " +
  "They are left untouched, and no game is counted until you reset them.";

/** `rules` names the record to open at: a preset's, or `custom` for any other rules. */
export function openStatistics(rules) {
  let shown = rules === "custom" || rulesNamed(rules) ? rules : menu.usual.rules;
  const first = shown;
  const show = (name) => {
    shown = name;
    changed();
  };
  const draw = () => {
    const statistics = readStatistics();
    const body = statistics
      ? [tiles("Rules", tabs(statistics, first), shown, show), sheet(statistics, shown)]
      : html("p", {}, UNREADABLE);
    const actions = button("Reset…", () => reset(shown));
    return { title: "Statistics", body, actions, address: ["statistics", shown] };
  };
  openDialog({ name: "statistics", draw });
}

function reset(rules) {
  askFirst({
    title: "Reset statistics?",
    warning: "Your wins, streaks and bests in this browser are erased, for every kind of game.",
    yes: "Reset",
    onYes() {
      resetStatistics(session.state?.game);
      resetCosts();
      openStatistics(rules);
    },
    onNo: () => openStatistics(rules),
    address: ["statistics", rules],
  });
}

function tabs(statistics, first) {
  const played = Object.keys(statistics.tables).map((table) => table.split("/")[0]);
  const names = new Set([...menu.rules.map(({ name }) => name), ...played, first]);
  return [...names].map((name) => [name, capitalised(name)]);
}

function sheet(statistics, rules) {
  // Custom games of every kind share a record, so that one has every size.
  const sizes = (rules !== "custom" && rulesNamed(rules)?.players) || SIZES;
  const tallies = sizes.map((players) => tallyOf(statistics, rules, players));
  const costs = readCosts();
  const isOfRules = ({ table }) => `${table}`.startsWith(`${rules}/`);
  const games = (costs ?? []).filter(isOfRules);
  const awaited = awaitedCosts().filter(isOfRules).length;
  const recent = sizes.map((players) => meanCost(atSize(games, players).slice(-RECENT_GAMES)));
  const rows = Object.entries(ROWS).map(([name, read]) => [name, ...tallies.map(read)]);
  if (offers("review"))
    rows.push(["Chance given up", ...recent.map((cost) => (cost === null ? null : percent(cost)))]);
  return [
    figures({ label: "Statistics", head: ["Players", ...sizes], rows }),
    games.length === 1 && html("p.note", {}, `${GIVEN_UP}.`),
    games.length > 1 && trend(games.slice(-GAMES_PLOTTED)),
    awaited > 0 && html("p.note", {}, `The coach has yet to look at ${counted(awaited, "game")}.`),
    !costs && html("p.note", {}, "The coach’s figures are unreadable until a reset."),
  ];
}

function atSize(games, players) {
  return games.filter(({ table }) => table.endsWith(`/${players}`));
}

/** A dot for each game, and for each table size a line of its running mean. */
function trend(games) {
  const top = Math.ceil(10 * Math.max(0.1, ...games.map(({ cost }) => cost))) / 10;
  const point = (game, cost) => [games.indexOf(game) / (games.length - 1), cost / top];
  const sizes = SIZES.filter((players) => atSize(games, players).length > 0);
  const series = sizes.map((players) => {
    const own = atSize(games, players);
    const meanTo = (place) => meanCost(own.slice(0, place + 1).slice(-RECENT_GAMES));
    const means = own.map((game, place) => point(game, meanTo(place)));
    const kind = `seat-${players - 2}`;
    return [own.map((game) => dot(point(game, game.cost), kind, 2.5)), curve(means, kind)];
  });
  const label = `${GIVEN_UP}, in your last ${games.length} games`;
  const scale = [1, 0.5, 0].map((y) => [level(y, "grid"), caption([0, y], percent(y * top))]);
  const key = sizes.map((players) => html(`b.seat-${players - 2}`, {}, ` ${players} players`));
  return html(
    "figure.trend",
    {},
    plot({ role: "img", "aria-label": label }, scale, series),
    html("figcaption.note", {}, `${label}.`, sizes.length > 1 && key),
  );
}

function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
