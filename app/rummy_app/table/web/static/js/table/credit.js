/** Who played a seat, when that was not one player throughout. */

import { counted, nameOf } from "../words.js";

/** For a seat's points: all who have played it in this game, unless it is the reader's own. */
export function creditedName(state, seat) {
  const name = nameOf(state, seat);
  return name === "You" ? name : state.game.holders[seat].join(" / ");
}

/** A sentence for each seat in which anyone but its present player moved in the finished round. */
export function sharesInWords(state) {
  return state.game.result.shares.flatMap((shares, seat) => {
    const isPresent = ({ name }) => name === state.game.players[seat].name;
    if (shares.every((share) => isPresent(share) && !share.stand_in)) return [];
    const parts = shares.map((share, place) => {
      const name = isPresent(share) ? nameOf(state, seat) : share.name;
      const inPassing = name === "You" ? "you" : name;
      const played = `played ${counted(share.turns, "turn")}`;
      if (share.stand_in) return `${place ? "a" : "A"} bot ${played} for ${inPassing}`;
      return `${place ? inPassing : name} ${played}`;
    });
    return `${new Intl.ListFormat("en").format(parts)}.`;
  });
}
