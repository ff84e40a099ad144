/** The best way to lay a hand down, found by trying moves on copies: `auto_meld.py` in the page. */

import { handValue, MOVES } from "../rummy/index.js";
import { isLayDown } from "./table.js";

const NOTHING = { cards: 0, points: 0, valueShed: 0, actions: [] };

/** The mover's melds and lay-offs that put down the most cards, and then score the most. */
export function bestLayDown(game) {
  const [seat, rounds] = [game.toMove, game.rounds.length];
  const plans = new Map();

  function search(position) {
    if (position.rounds.length > rounds) return NOTHING;
    const options = position.legalActions().filter((action) => isLayDown(MOVES[action]));
    const key = `${position.view(seat).hand} ${options}`;
    if (!plans.has(key)) {
      const choices = options.map((action) => startingWith(action, position));
      plans.set(key, choices.reduce(better, NOTHING));
    }
    return plans.get(key);
  }

  function startingWith(action, position) {
    const [after, { cards }] = [position.copy(), MOVES[action]];
    after.step(action);
    const rest = search(after);
    return {
      cards: rest.cards + cards.length,
      points: rest.points + laidPoints(after) - laidPoints(position),
      valueShed: rest.valueShed + handValue(cards, game.rules),
      actions: [action, ...rest.actions],
    };
  }

  /** The seat's score, less what it got for going out. */
  function laidPoints(position) {
    const result = position.rounds[rounds];
    if (!result) return position.scores[seat];
    const laid = result.meld_points[seat] + result.layoff_points[seat];
    return result.scores[seat] - result.points[seat] + laid;
  }

  return search(game).actions;
}

function better(one, other) {
  const [first, second] = [one, other].map(merits);
  const deciding = first.findIndex((merit, place) => merit !== second[place]);
  return second[deciding] > first[deciding] ? other : one;
}

function merits({ cards, points, valueShed, actions }) {
  return [cards, points, valueShed, -actions.length, ...actions];
}
