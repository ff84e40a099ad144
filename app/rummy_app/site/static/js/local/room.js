/** One person's table: whose turn it is, and the bots and clock that keep it moving. */

import { Game } from "../rummy/index.js";
import { Countdown } from "./countdown.js";
import { MAX_RECORD_MOVES, PACES, STAND_IN } from "./exported.js";
import { isMidKnock } from "./knocking.js";
import { Table } from "./table.js";
import { TableRules } from "./wording.js";

export const PERSON = 0;

const MOST_NOTICES = 100;

export class Room {
  paused = false;
  countdown = new Countdown(() => this.#standIn());
  #bots;
  #onChange;
  #turn;
  #dealtAt;
  #botTimer = null;

  /**
   * `saved` is what the getter of that name gave, and docs/site.md describes. `bots` holds the
   * loaded ones by name. `onChange` is called with the room after each change.
   */
  constructor({ rules, house_rules, seats, settings, version, notices, game }, bots, onChange) {
    this.rules = new TableRules({ rules, house_rules });
    Object.assign(this, { seats, settings, version, notices });
    this.#bots = bots;
    this.#onChange = onChange;
    this.#takeUp(game);
  }

  get saved() {
    const { seats, settings, version, notices, table } = this;
    const game = { ...this.game, actions: table.game.actions, resting: table.isBetweenRounds };
    return { ...this.rules.choice, seats, settings, version, notices, game };
  }

  /** Whether the person's move is awaited. */
  get isAwaited() {
    return this.table.mover === PERSON && !this.game.standing_in;
  }

  /** Tells the round on show from any other. */
  get dealId() {
    const finished = this.table.game.rounds.length;
    return `${this.game.id}/${this.table.mover === null ? finished : finished + 1}`;
  }

  /** It holds the seed, so there is none until the game is over. */
  get record() {
    const { game } = this.table;
    if (!game.isOver || game.actions.length > MAX_RECORD_MOVES) return null;
    const names = this.seats.map(({ name }) => name);
    const standIn = `The ${STAND_IN} bot`;
    const playedBy = (_, step) => (this.game.stood_in.includes(step) ? standIn : null);
    return game.record(names, game.actions.map(playedBy));
  }

  deal(game) {
    this.close();
    this.#takeUp(game);
    this.advance();
  }

  changeSettings(changes) {
    const settings = { ...this.settings, ...changes };
    if (settings.countdown !== this.settings.countdown && this.isAwaited)
      this.countdown.set(settings.countdown || null);
    this.settings = settings;
    this.refresh();
  }

  /** Follow a change to the game. */
  advance() {
    this.version++;
    this.game.seconds = (Date.now() - this.#dealtAt) / 1000;
    if (this.table.mover !== this.#turn) {
      this.game.standing_in = false;
      this.#beginTurn();
    }
    this.refresh();
  }

  /** Start whatever is due, and show the table. */
  refresh() {
    if (!this.isAwaited) this.countdown.set(null);
    else if (this.paused) this.countdown.pause();
    else this.countdown.run();
    if (this.table.mover !== null && !this.isAwaited)
      this.#botTimer ??= setTimeout(() => this.#playBot(), 1000 * PACES[this.settings.pace]);
    this.#onChange(this);
  }

  close() {
    clearTimeout(this.#botTimer);
    this.#botTimer = null;
    this.countdown.set(null);
  }

  /** The moves are played again, which also brings back what can be undone. */
  #takeUp({ actions, resting, ...game }) {
    const setting = { rules: this.rules.fields, players: this.seats.length, seed: game.seed };
    const table = new Table(new Game(setting), PERSON);
    for (const action of actions) {
      if (table.isBetweenRounds) table.nextRound();
      table.play(action);
    }
    if (table.isBetweenRounds && !resting) table.nextRound();
    Object.assign(this, { table, game });
    this.#dealtAt = Date.now() - 1000 * game.seconds; // time with the page shut does not count
    this.#beginTurn();
  }

  #beginTurn() {
    this.#turn = this.table.mover;
    this.countdown.set(this.settings.countdown || null);
  }

  #standIn() {
    const { name } = this.seats[PERSON];
    const text = `${name} ran out of time, so the ${STAND_IN} bot finishes the turn.`;
    const number = (this.notices.at(-1)?.number ?? 0) + 1;
    const after = this.table.view.history.length;
    const notice = { number, kind: "stand_in", text, deal: this.dealId, after };
    this.notices = [...this.notices, notice].slice(-MOST_NOTICES);
    this.game.standing_in = true;
    this.advance();
  }

  /** One action, or all of a knock, which nobody should see half done. */
  #playBot() {
    const { table } = this;
    const seat = table.mover;
    const bot = this.#bots.get(this.seats[seat].bot ?? STAND_IN);
    do {
      if (seat === PERSON) this.game.stood_in.push(table.game.actions.length);
      table.play(bot.act(table.game.observe(seat)));
    } while (this.rules.knocking && isMidKnock(table.game));
    this.#botTimer = null;
    this.advance();
  }
}
