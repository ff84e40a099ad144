/** A room as the `state` message that the server would send: `snapshot.py` in the page. */

import { bestMelds, MOVES } from "../rummy/index.js";
import { discards, wholeKnock } from "./knocking.js";
import { earnings, knockSum, shownHands } from "./results.js";
import { PERSON } from "./room.js";
import { isLayDown } from "./table.js";

export function snapshot(room, code) {
  const { rules, table } = room;
  return {
    type: "state",
    version: room.version,
    code,
    rules: rules.name,
    ...rules.inWords(),
    settings: room.settings,
    is_host: true,
    in_charge: true,
    may: {
      deal: true,
      next_round: table.isBetweenRounds,
      stand_in: false,
      settings: true,
      pause: true,
    },
    devices: 1,
    retry: false,
    coached: false,
    paused: room.paused,
    saved: false, // on a server's disk
    seats: room.seats.map(seatOf),
    notices: room.notices.map(({ deal, after, ...notice }) => {
      return { ...notice, own: false, after: deal === room.dealId ? after : null };
    }),
    game: gameOf(room),
  };
}

function seatOf({ name }, seat) {
  const yours = seat === PERSON;
  const withNoFriends = { open: false, away: false, ready: false, replaceable: false };
  return { name, bot: !yours, yours, ...withNoFriends, claimed_by: null };
}

function gameOf(room) {
  const { game, isAwaited: canMove, rules, seats, table } = room;
  const view = { ...table.view };
  if (!canMove) view.legal_moves = [];
  if (table.mover !== null) view.last_round = null;
  const standIn = { name: seats[PERSON].name, stand_in: true };
  return {
    id: game.id,
    over: table.game.isOver,
    view,
    players: seats.map(({ name }, seat) => ({ name, bot: seat !== PERSON })),
    holders: seats.map(({ name }) => [name]),
    played_by: standIns(room, view).map((stoodIn) => (stoodIn ? standIn : null)),
    covered: false,
    handover: false,
    can_move: canMove,
    can_undo: canMove && table.canUndo,
    offered: table.mover !== null && table.game.isOffered,
    plays: rules.knocking || !canMove ? [] : plays(table),
    holding: rules.knocking ? holding(room, view) : null,
    knock: wholeKnock(view),
    layoffs_barred: canMove ? rules.about(view, "layoffs_barred") : null,
    result: view.last_round && result(room, view),
    remark: null,
    lesson: null,
    record: room.record,
    standing_in: game.standing_in,
    countdown: { left: room.countdown.left, running: room.countdown.running },
    sheet: table.game.rounds.map(({ points }) => points),
    turns: table.turns,
    seconds: game.seconds,
  };
}

/** For each event, whether a bot played it for the person. */
function standIns({ game, table }, { history }) {
  // Each event of a seat is one action, and the round's are the latest.
  let step = table.game.actions.length - history.filter(({ seat }) => seat !== null).length;
  return history.map(({ seat }) => seat !== null && game.stood_in.includes(step++));
}

/** By seat, in how many of the round's turns its player moved, and a bot for them. */
function shares(room, view) {
  const turns = room.seats.map(() => new Map());
  const stoodIn = standIns(room, view);
  let before = {};
  for (const [place, { seat, move }] of view.history.entries()) {
    if (seat === null) continue;
    const standIn = stoodIn[place];
    if (move.startsWith("draw") || seat !== before.seat || standIn !== before.standIn)
      turns[seat].set(standIn, (turns[seat].get(standIn) ?? 0) + 1);
    before = { seat, standIn };
  }
  return room.seats.map(({ name }, seat) =>
    Array.from(turns[seat], ([stand_in, turns]) => ({ name, stand_in, turns })),
  );
}

function plays(table) {
  return table.game.legalActions().flatMap((action) => {
    const { name: move, verb, cards, place } = MOVES[action];
    if (!isLayDown(MOVES[action])) return [];
    return { move, cards, place, meld: verb === "layoff" ? table.meldReached(action) : null };
  });
}

function holding({ isAwaited, rules, table }, view) {
  const hand = view.last_round
    ? shownHands(view.last_round, view.rules)[view.seat]
    : bestMelds(view.hand, view.rules);
  return {
    ...hand,
    needs: rules.about(view, "knock_needs"),
    call: view.rules.knock_limit ? "knock" : "gin",
    at_the_wall: rules.about(view, "at_the_wall") ?? false,
    discards: isAwaited ? discards(table.game, view) : [],
  };
}

function result(room, view) {
  const [{ rules }, round] = [room, view.last_round];
  return {
    earnings: view.scores.map((_, seat) => earnings(round, seat)),
    note: rules.about(view, "nobody_went_out"),
    hands: rules.knocking ? shownHands(round, view.rules) : null,
    sum: knockSum(round),
    shares: shares(room, view),
  };
}
