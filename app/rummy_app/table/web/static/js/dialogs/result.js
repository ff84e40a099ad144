/** The end of a round: every hand, and where the points came from. */

import { offers } from "../api.js";
import { cardRow } from "../cards/art.js";
import { button, fill, html, icon } from "../dom.js";
import { download } from "../games.js";
import { guidedActions, guidedSummary } from "../guided.js";
import { openReview } from "../review/review.js";
import { ownTicket, request, session } from "../session.js";
import { creditedName, sharesInWords } from "../table/credit.js";
import { dealAnew, leaveTable } from "../table/leaving.js";
import { avatar } from "../table/plate.js";
import { scoreSheet } from "../table/records.js";
import { toast } from "../toast.js";
import { capitalised, counted, nameOf, typeset, wayOut } from "../words.js";
import { inGame, openDialog } from "./dialog.js";

/** The early rounds, and the one just played. */
const FEWEST_ROWS = 2;

addEventListener("resize", fitSheet);

export function openResult() {
  const draw = inGame((state) => state.game.view.phase === "over" && roundResult(state));
  openDialog({ name: "result", draw, unbidden: true });
}

function roundResult(state) {
  const { last_round: result, rules, winner } = state.game.view;
  const { hands, note } = state.game.result;
  const outOfRounds = endsMatch(state) && winner === null;
  const limit = counted(rules.max_rounds, "round");
  const body = [
    state.game.lesson && guidedSummary(state.game.lesson),
    outOfRounds && html("p.note", {}, `Nobody won within the limit of ${limit}.`),
    note && html("p.note", {}, note),
    winner !== null && result.knock && html("p.note", {}, `${howItEnded(state)}.`),
    html(
      "ul.results",
      {},
      state.seats.map((_, seat) => (hands ? ginResult : seatResult)(state, result, seat)),
    ),
    sharesInWords(state).map((line) => html("p.note", {}, line)),
    rules.target_score > 0 && !state.game.lesson && html("div.sheet", {}),
  ];
  const title = [winner !== null && icon("cup"), outcome(state)];
  return { title, body, actions: actions(state), fit: fitSheet };
}

/** Review the game so far. Until it is over, only the server holds its record. */
export function reviewRounds() {
  if (!offers("review")) return;
  const { id, record, view } = session.state.game;
  if (view.phase === "over")
    openReview(record ? { id, record } : { ticket: ownTicket() }, view.seat);
  else toast("A review waits for the end of the round.");
}

function endsMatch({ game, retry }) {
  return game.over && game.view.rules.target_score > 0 && !retry;
}

export function outcome(state) {
  const { rules, winner } = state.game.view;
  if (winner !== null) {
    const name = creditedName(state, winner);
    const prize = rules.target_score ? " the match" : "";
    return name === "You" ? `You win${prize}!` : `${name} wins${prize}`;
  }
  if (endsMatch(state)) return "The match ends with no winner";
  return howItEnded(state);
}

function howItEnded(state) {
  const { went_out: out, knock, multiplier } = state.game.view.last_round;
  if (out === null) return state.knocking ? "Nobody knocked" : "Nobody went out";
  if (knock?.kind === "undercut") return `${nameOf(state, knock.scorer)} undercut the knock`;
  return `${nameOf(state, out)} ${wayOut(knock?.kind, multiplier)}`;
}

/** A hand as it was counted: its melds, its lay-offs and its deadwood. */
function ginResult(state, result, seat) {
  const { hands, sum } = state.game.result;
  const { melds, layoffs, unmelded, deadwood } = hands[seat];
  const scored = seat === result.knock?.scorer;
  const group = (caption, rows) =>
    html("figure", {}, html("div", {}, rows.map(cardRow)), html("figcaption", {}, caption));
  return html(
    "li",
    { "data-out": scored },
    avatar(seat, state.game.players[seat].bot),
    html("strong.name", {}, creditedName(state, seat)),
    html("small.earnings", {}, scored && capitalised(typeset(sum))),
    html("strong.points", {}, `+${result.points[seat]}`),
    html(
      "div.left.counted",
      {},
      melds.length > 0 && group("Melds", melds),
      layoffs.length > 0 && group("Laid off", [layoffs]),
      group(["Deadwood ", html("b", {}, deadwood)], [unmelded]),
    ),
  );
}

function seatResult(state, result, seat) {
  const out = seat === result.went_out;
  const hand = result.hands[seat];
  const { melds, layoffs, bonus, hands, multiplier } = state.game.result.earnings[seat];
  const earnings = [
    ["Melds", melds],
    ["Lay-offs", layoffs],
    ["Going out", bonus],
    ["Others’ cards", hands],
    ["Rummy", multiplier > 1 && `×${multiplier}`],
  ].filter(([, points]) => points);
  const left = html("small", {}, `${counted(result.hand_values[seat], "point")} in hand`);
  return html(
    "li",
    { "data-out": out },
    avatar(seat, state.game.players[seat].bot),
    html("strong.name", {}, creditedName(state, seat)),
    html("small.earnings", {}, earnings.map(earning)),
    html("strong.points", {}, `+${result.points[seat]}`),
    hand.length > 0 && html("div.left", {}, cardRow(hand), left),
  );
}

function earning([source, points]) {
  return html("span", {}, `${source} `, html("b", {}, points));
}

/** What the player can do next: `again`, `ready`, `hurry` the others, or only `wait`. */
function wayOn({ game, may, seats }) {
  if (game.over) return may.deal ? "again" : "wait";
  if (!seats[game.view.seat].ready) return "ready";
  return may.next_round ? "hurry" : "wait";
}

function actions(state) {
  const { over, record } = state.game;
  if (state.game.lesson) return guidedActions();
  const waiting = html("p.note", {}, `Waiting for ${over ? "the host" : "the others"}…`);
  const ways = {
    again: button(state.retry ? "Try again" : "Play again", () => dealAnew(), "primary"),
    ready: button("Next round", () => request("ready"), "primary"),
    hurry: [waiting, button("Deal now", () => request("next_round"))],
    wait: waiting,
  };
  return [
    over && button(state.retry ? "Done" : "Leave", () => leaveTable()),
    state.coached && button("Review", reviewRounds),
    !offers("review") && record && button("Download", () => download(session.state.game.record)),
    ways[wayOn(state)],
  ];
}

/** Fold the sheet's early rounds together until the whole result is in view. */
function fitSheet() {
  const sheet = document.querySelector("dialog[open] .sheet");
  if (!sheet) return;
  const body = sheet.parentNode;
  let rows = session.state.game.sheet.length;
  do fill(sheet, scoreSheet(session.state, rows));
  while (body.scrollHeight > body.clientHeight && --rows >= FEWEST_ROWS);
}
