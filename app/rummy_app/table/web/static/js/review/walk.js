/** A reviewed game, and the position in it that is on show. */

import { isFault } from "../verdicts.js";

export class Walk {
  place = 0;
  #listeners = [];

  /** From the server's answer. */
  constructor({ review, rules, players, positions, after_rounds }) {
    const places = new Map(positions.map(({ step }, place) => [step, place]));
    Object.assign(this, { rules, players, positions, seat: review.seat });
    this.totalCost = review.total_cost;
    /** The reviewed seat's moves, each with its `place` among the positions. */
    this.verdicts = review.moves.map((move) => ({ ...move, place: places.get(move.step) }));
    const endings = positions.flatMap(({ ending, round }, place) =>
      ending ? [{ place, chance: after_rounds[round - 1] }] : [],
    );
    /** Wherever the seat's chance of winning is known, in order. */
    this.chances = [...this.verdicts, ...endings].sort((a, b) => a.place - b.place);
    const own = this.verdicts.filter(({ played_by }) => !played_by);
    /** The costliest first. A move that someone else made in the seat is not the player's fault. */
    this.faults = own.filter(isFault).sort((a, b) => b.cost - a.cost);
  }

  get position() {
    return this.positions[this.place];
  }

  /** The judgement of the move made here, if it was the reviewed seat's. */
  get verdict() {
    return this.verdicts.find(({ place }) => place === this.place);
  }

  get isAtEnd() {
    return this.place === this.positions.length - 1;
  }

  /** Who made the seat's latest move, which may not be whoever was dealt the seat. */
  playerIn(seat) {
    const soFar = this.positions.slice(0, this.place + 1);
    const substitute = soFar.findLast(({ event }) => event?.seat === seat)?.played_by;
    const { name } = this.players[seat];
    return substitute ? `${substitute} (for ${name})` : name;
  }

  /** Such as "Round 2, turn 7". */
  when({ round, turn }) {
    return this.rules.target_score ? `Round ${round}, turn ${turn}` : `Turn ${turn}`;
  }

  follow(listener) {
    this.#listeners.push(listener);
  }

  goTo(place) {
    this.place = Math.min(Math.max(place, 0), this.positions.length - 1);
    for (const listener of this.#listeners) listener();
  }

  step(direction) {
    this.goTo(this.place + direction);
  }

  /** Along the list of faults, from its top if none is on show. */
  stepFault(direction) {
    const rank = this.faults.indexOf(this.verdict);
    const fault = this.faults[rank < 0 ? 0 : rank + direction];
    if (fault) this.goTo(fault.place);
  }
}
