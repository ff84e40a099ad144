/** The end of a round: every hand, and where the points came from. */

import { cardRow } from "../cards/art.js";
import { button, html, icon } from "../dom.js";
import { request, session } from "../session.js";
import { dealAnew, leaveTable } from "../table/leaving.js";
import { avatar } from "../table/plate.js";
import { scoreSheet } from "../table/records.js";
import { counted, nameOf } from "../words.js";
import { openDialog } from "./dialog.js";

const NOBODY_OUT = {
  stalemate: "Stalemate: no card can be played, so no hand is counted.",
  turn_limit: "The round reached its limit of turns, so no hand is counted.",
};

export function openResult() {
  const { state } = session;
  const { last_round: result, rules, winner } = state.game.view;
  const body = [
    result.ending in NOBODY_OUT && html("p.note", {}, NOBODY_OUT[result.ending]),
    html(
      "ul.results",
      {},
      state.seats.map((_, seat) => seatResult(state, result, seat)),
    ),
    rules.target_score > 0 && html("div.sheet", {}, scoreSheet(state)),
  ];
  const title = [winner !== null && icon("cup"), outcome(state)];
  openDialog({ name: "result", title, body, actions: waysOn(state) });
}

export function outcome(state) {
  const { last_round: result, rules, winner } = state.game.view;
  if (winner !== null) {
    const name = nameOf(state, winner);
    const prize = rules.target_score ? " the match" : "";
    return name === "You" ? `You win${prize}!` : `${name} wins${prize}`;
  }
  if (state.game.over && rules.target_score) return "The match ends with no winner";
  return `${result.went_out === null ? "Nobody" : nameOf(state, result.went_out)} went out`;
}

function seatResult(state, result, seat) {
  const out = seat === result.went_out;
  const hand = result.hands[seat];
  const earnings = [
    ["Melds", result.meld_points[seat]],
    ["Lay-offs", result.layoff_points[seat]],
    ["Going out", out && result.out_bonus],
    ["Others’ cards", out && result.hand_values.reduce((sum, value) => sum + value)],
  ].filter(([, points]) => points);
  const left = html("small", {}, `${counted(result.hand_values[seat], "point")} in hand`);
  return html(
    "li",
    { "data-out": out },
    avatar(seat, state.seats[seat].bot),
    html("strong.name", {}, nameOf(state, seat)),
    html("small.earnings", {}, earnings.map(earning)),
    html("strong.points", {}, `+${result.points[seat]}`),
    hand.length > 0 && html("div.left", {}, cardRow(hand), left),
  );
}

function earning([source, points]) {
  return html("span", {}, `${source} `, html("b", {}, points));
}

function waysOn({ game, in_charge, seats }) {
  const waitingFor = (whom) => html("p.note", {}, `Waiting for ${whom}…`);
  if (game.over) {
    const again = in_charge ? button("Play again", dealAnew, "primary") : waitingFor("the host");
    return [button("Leave", leaveTable), again];
  }
  if (!seats[game.view.seat].ready) return button("Next round", () => request("ready"), "primary");
  return [waitingFor("the others"), in_charge && button("Deal now", () => request("next_round"))];
}
