/** The player's record, with a column for each table size. */

import { menu } from "../api.js";
import { button, fill, html } from "../dom.js";
import { tiles } from "../fields.js";
import { figures } from "../figures.js";
import { session } from "../session.js";
import { readStatistics, resetStatistics, tallyOf } from "../statistics.js";
import { capitalised } from "../words.js";
import { askFirst, openDialog } from "./dialog.js";

const SIZES = [2, 3, 4];
const ROWS = {
  "Games played": (tally) => tally.played,
  Won: (tally) => tally.won,
  "Win streak": (tally) => tally.streak,
  "Longest streak": (tally) => tally.best_streak,
  "Best score": (tally) => tally.best_score,
  "Fewest moves": (tally) => tally.fewest_moves,
  "Fastest win": (tally) => tally.fastest_win && minutes(tally.fastest_win),
};
const UNREADABLE =
  "The stored statistics are damaged, or come from a later version. " +
  "They are left untouched, and no game is counted until you reset them.";

export function openStatistics(rules) {
  const statistics = readStatistics();
  const reset = () =>
    askFirst({
      title: "Reset statistics?",
      warning: "Every record in this browser is erased, for all rules and table sizes.",
      yes: "Reset",
      onYes() {
        resetStatistics(session.state?.game);
        openStatistics(rules);
      },
      onNo: () => openStatistics(rules),
    });
  const body = statistics ? pages(statistics, rules) : html("p", {}, UNREADABLE);
  openDialog({ name: "statistics", title: "Statistics", body, actions: button("Reset…", reset) });
}

function pages(statistics, first) {
  const page = html("div", {}, sheet(statistics, first));
  const played = Object.keys(statistics.tables).map((table) => table.split("/")[0]);
  const names = new Set([...menu.rules.map(({ name }) => name), ...played, first]);
  const presets = [...names].map((name) => [name, capitalised(name)]);
  return [tiles("Preset", presets, first, (rules) => fill(page, sheet(statistics, rules))), page];
}

function sheet(statistics, rules) {
  const tallies = SIZES.map((players) => tallyOf(statistics, rules, players));
  return figures({
    label: "Statistics",
    head: ["Players", ...SIZES],
    rows: Object.entries(ROWS).map(([name, read]) => [name, ...tallies.map(read)]),
  });
}

function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
