/** The games that this browser has kept, and opening one from a file. */

import { readRecord } from "../api.js";
import { button, html, iconButton } from "../dom.js";
import { download, forgetGames, readGames } from "../games.js";
import { openReview } from "../review/review.js";
import { toast } from "../toast.js";
import { percent } from "../verdicts.js";
import { capitalised, refusal } from "../words.js";
import { askFirst, openDialog } from "./dialog.js";

const UNREADABLE =
  "The stored games are damaged, or come from a later version. " +
  "They are left untouched, and no game is kept until you clear them.";
const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };

export function openGames() {
  const games = readGames();
  const picker = html("input", { type: "file", hidden: true, onchange: openFile });
  const actions = [
    games?.length !== 0 && button("Clear…", clear),
    button("Open a file…", () => picker.click()),
  ];
  openDialog({ name: "games", title: "Recent games", body: [list(games), picker], actions });
}

function list(games) {
  if (!games) return html("p", {}, UNREADABLE);
  if (games.length === 0) return html("p.note", {}, "Each game that you finish is kept here.");
  return html("ul.games", {}, games.map(row));
}

function row({ ended, rules, names, seat, winner, scores, cost, record }) {
  const when = new Date(ended);
  const outcome = winner === null ? "Drawn" : winner === seat ? "Won" : "Lost";
  const rivals = names.filter((_, other) => other !== seat).join(", ");
  const facts = [when.toLocaleString("en", WHEN), capitalised(rules), scores.join("–")];
  const review = html(
    "button",
    { title: "Review", onclick: () => openReview({ record }, seat) },
    html("strong.outcome", { "data-won": winner === seat }, outcome),
    html("span.name", {}, `against ${rivals}`),
    html("small.name", {}, facts.join(" · ")),
    Number.isFinite(cost) && html("small.cost", {}, html("b", {}, percent(cost)), "a round"),
  );
  const save = iconButton("download", "Download", () => download(record, when));
  return html("li", {}, review, save);
}

async function openFile({ target }) {
  const [file] = target.files;
  if (!file) return;
  try {
    openReview({ record: await readRecord(file) });
  } catch (error) {
    toast(refusal(error.message));
  }
  target.value = ""; // or the same file, once mended, would be no change
}

function clear() {
  askFirst({
    title: "Clear recent games?",
    warning: "Their records are erased from this browser. The statistics stay.",
    yes: "Clear",
    onYes() {
      forgetGames();
      openGames();
    },
    onNo: openGames,
  });
}
