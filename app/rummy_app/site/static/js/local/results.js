/** A finished round, as `results.py` tells it. Every figure is the engine's. */

import { bestMelds } from "../rummy/index.js";

/** Where one seat's points came from. */
export function earnings(result, seat) {
  const { knock, hand_values: values } = result;
  const laid = { melds: result.meld_points[seat], layoffs: result.layoff_points[seat] };
  if (seat !== (knock?.scorer ?? result.went_out))
    return { ...laid, bonus: 0, hands: 0, multiplier: 1 };
  if (knock)
    return { ...laid, bonus: knock.bonus, hands: values[1 - seat] - values[seat], multiplier: 1 };
  const hands = values.reduce((sum, value) => sum + value);
  return { ...laid, bonus: result.out_bonus, hands, multiplier: result.multiplier ?? 1 };
}

/** By seat, the hands of a round with knocking: as they were counted, if anyone knocked. */
export function shownHands({ knock, hands, hand_values, melds, went_out }, rules) {
  return hands.map((hand, seat) => {
    if (!knock) return bestMelds(hand, rules);
    const deadwood = hand_values[seat];
    if (seat === went_out) return { melds, layoffs: [], unmelded: hand, deadwood };
    return { melds: knock.melds, layoffs: knock.layoffs, unmelded: knock.unmelded, deadwood };
  });
}

/** How a knock's points add up, such as `deadwood 23 - 5 = 18`. */
export function knockSum(result) {
  if (!result.knock) return null;
  const { kind, scorer } = result.knock;
  const { bonus, melds, layoffs } = earnings(result, scorer);
  const [own, other] = [scorer, 1 - scorer].map((seat) => result.hand_values[seat]);
  const terms = [
    kind === "gin" ? `deadwood ${other}` : `deadwood ${other} - ${own}`,
    bonus && `bonus ${bonus}`,
    melds + layoffs && `melds ${melds + layoffs}`,
  ];
  return `${terms.filter(Boolean).join(" + ")} = ${result.points[scorer]}`;
}
