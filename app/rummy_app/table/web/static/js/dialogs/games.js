/** The games that this browser has kept, and opening one from a file. */

import { offers, readRecord } from "../api.js";
import { changed } from "../changes.js";
import { button, html, iconButton } from "../dom.js";
import { download, forgetGames, readGames } from "../games.js";
import { openReview } from "../review/review.js";
import { GIVEN_UP, percent } from "../verdicts.js";
import { capitalised, refusal } from "../words.js";
import { askFirst, openDialog } from "./dialog.js";

const UNREADABLE =
  "The stored games are damaged, or come from a later version. " +
  "They are left untouched, and no game is kept until you clear them.";
const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const ADDRESS = ["games"];

export function openGames() {
  let problem = null;
  const openFile = async ({ target }) => {
    const [file] = target.files;
    target.value = ""; // or the same file, once mended, would be no change
    if (!file) return;
    try {
      openReview({ record: await readRecord(file), file: file.name });
      problem = null;
    } catch (error) {
      problem = { file: file.name, reason: error.message };
    }
    changed();
  };
  const picker = html("input", { type: "file", hidden: true, onchange: openFile });
  const draw = () => {
    const games = readGames();
    const actions = [
      problem && html("p.refused", { role: "alert" }, `${problem.file}: `, refusal(problem.reason)),
      games?.length !== 0 && button("Clear…", clear),
      offers("review") && button("Open a file…", () => picker.click()),
    ];
    return { title: "Recent games", body: list(games), actions, address: ADDRESS };
  };
  openDialog({ name: "games", draw });
}

function list(games) {
  if (!games) return html("p", {}, UNREADABLE);
  if (games.length === 0) return html("p.note", {}, "Each game that you finish is kept here.");
  const isCosted = games.some(({ cost }) => Number.isFinite(cost));
  return [
    html("ul.games", {}, games.map(row)),
    isCosted && html("p.note", {}, `Given up: ${GIVEN_UP.toLowerCase()}.`),
  ];
}

function row({ id, ended, rules, names, seat, winner, scores, cost, record }) {
  const when = new Date(ended);
  const outcome = winner === null ? "Drawn" : winner === seat ? "Won" : "Lost";
  const rivals = names.filter((_, other) => other !== seat).join(", ");
  const facts = [when.toLocaleString("en", WHEN), capitalised(rules), scores.join("–")];
  const review = html(
    offers("review") ? "button" : "div",
    offers("review") ? { title: "Review", onclick: () => openReview({ id, record }, seat) } : {},
    html("strong.outcome", { "data-won": winner === seat }, outcome),
    html("span.name", {}, `against ${rivals}`),
    html("small.name", {}, facts.join(" · ")),
    Number.isFinite(cost) && html("small.cost", {}, html("b", {}, percent(cost)), "given up"),
  );
  const save = iconButton("download", "Download", () => download(record, when));
  return html("li", { "data-game": id }, review, save);
}

function clear() {
  askFirst({
    title: "Clear recent games?",
    warning: "They are erased from this browser. The statistics stay.",
    yes: "Clear",
    onYes() {
      forgetGames();
      openGames();
    },
    onNo: openGames,
    address: ADDRESS,
  });
}
