/** A game as a person plays it, with undo and a pause after each round: `table.py` in the page. */

import { MOVES, RummyError } from "../rummy/index.js";

export const isLayDown = ({ verb }) => verb === "meld" || verb === "layoff";

export class Table {
  #undoTo = null;
  /** The engine deals a match's next round at once, so the person's last view of one is kept. */
  #finished = null;
  /** The person's turns in the finished rounds. */
  turns = 0;

  constructor(game, seat) {
    this.game = game;
    this.seat = seat;
  }

  /** Null between rounds and once the game is over. */
  get mover() {
    return this.#finished ? null : this.game.toMove;
  }

  get isBetweenRounds() {
    return this.#finished !== null && !this.game.isOver;
  }

  get canUndo() {
    return this.#undoTo !== null;
  }

  get view() {
    return this.#finished ?? this.game.view(this.seat);
  }

  /** Anything that `Game.step` takes, a pass or a whole knock included. */
  play(move) {
    for (const action of this.game.actionsFor(move)) this.#step(action);
  }

  undo() {
    if (!this.#undoTo) {
      const drawn = this.game.phase === "play" ? ": a draw from the stock stands" : " this turn";
      throw new RummyError(`there is nothing to undo${drawn}`);
    }
    [this.game, this.#undoTo] = [this.#undoTo, null];
  }

  nextRound() {
    if (!this.isBetweenRounds) throw new RummyError("there is no next round to deal");
    this.#finished = null;
  }

  checkTurn() {
    if (this.mover === null)
      throw new RummyError(`the ${this.game.isOver ? "game" : "round"} is over`);
    if (this.mover !== this.seat) throw new RummyError("it is not your turn");
  }

  /** The place on the table of the meld that a legal lay-off would join. */
  meldReached(action) {
    const trial = new Table(this.game.copy(), this.seat);
    trial.play(action);
    return trial.view.melds.findIndex((meld) => meld.includes(MOVES[action].cards[0]));
  }

  #step(action) {
    const before = this.game.copy();
    this.game.step(action);
    if (this.game.rounds.length > before.rounds.length) this.#finishRound(before, MOVES[action]);
    // Taking back the draw of an unknown card would be a peek.
    else if (MOVES[action].verb === "discard" || this.game.history.at(-1).cards.length === 0)
      this.#undoTo = null;
    else this.#undoTo ??= before;
  }

  #finishRound(before, { name, verb, cards }) {
    const [last, result] = [before.view(this.seat), this.game.rounds.at(-1)];
    const history = [...last.history, { seat: before.toMove, move: name, cards, passed: null }];
    this.#finished = {
      ...last,
      to_move: null,
      phase: "over",
      taken: null,
      legal_moves: [],
      hand: result.hands[this.seat],
      hand_sizes: result.hands.map((hand) => hand.length),
      scores: result.scores,
      melds: result.melds,
      discard_pile: [...last.discard_pile, ...(verb === "discard" ? cards : [])],
      history,
      winner: this.game.winner,
      last_round: result,
    };
    this.#undoTo = null;
    const isOwnDraw = ({ seat, move }) => seat === this.seat && move.startsWith("draw");
    this.turns += history.filter(isOwnDraw).length;
  }
}
