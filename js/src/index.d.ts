/** A card in notation: its rank (A, 2 to 9, T, J, Q, K) and then its suit (C, D, H, S). */
export type Card = string;

/** A move in notation, such as `draw stock`, `meld 4H 5H 6H`, `pass` or `knock 5C`, or a number. */
export type Move = string | number;

/** Rules by field. A house rule is left out while it is at its default. */
export type Rules = Record<string, boolean | number | string>;

/** A preset's name, or fields. Those left out are the ones of `preset`, or else of `basic`. */
export type RulesLike = string | Rules;

export interface Setting {
  /** `basic` unless given. */
  rules?: RulesLike;
  /** From 2 to 4; 2 unless given. */
  players?: number;
}

/** What one seat knows, as numbers. It is the same as in Python. */
export interface Observation<Numbers = Int8Array> {
  observation: Numbers;
  /** 1 for each legal action. */
  action_mask: Numbers;
}

/** Something that every seat saw. */
export interface Event {
  /** Null when the pile becomes the stock. */
  seat: number | null;
  /** A move in notation, `pass`, `reshuffle` or `turn over`. */
  move: string;
  cards: Card[];
  /** The top discard that a draw from the stock, or a `pass`, passed over. */
  passed: Card | null;
}

/** A hand, arranged to leave the least deadwood. */
export interface Melding {
  melds: Card[][];
  layoffs: Card[];
  unmelded: Card[];
  deadwood: number;
}

/** How a knock came out. The melds, lay-offs and unmelded cards are the defender's. */
export interface Knock extends Omit<Melding, "deadwood"> {
  kind: "knock" | "gin" | "undercut";
  scorer: number;
  bonus: number;
}

/** How a round ended, with every hand shown. Lists are by seat. */
export interface RoundResult {
  round: number;
  ending: "out" | "stalemate" | "turn_limit" | "forfeit";
  went_out: number | null;
  hands: Card[][];
  melds: Card[][];
  hand_values: number[];
  meld_points: number[];
  layoff_points: number[];
  out_bonus: number;
  points: number[];
  scores: number[];
  /** What the hands were multiplied by, where that is not 1. */
  multiplier?: number;
  knock?: Knock;
}

/** The table as the seat to move sees it. The more that is given, the better a bot plays. */
export interface Position {
  rules: RulesLike;
  /** `draw` before the turn's draw, and `play` after it. */
  phase: string;
  hand: Card[];
  /** By seat, in the order of play. */
  hand_sizes: number[];
  melds: Card[][];
  /** From bottom to top. With `stock_size`, it may hold just the top cards. */
  discard_pile: Card[];
  stock_size?: number;
  /** Whose hand it is; 0 unless given. */
  seat?: number;
  /** The card taken from the pile in this turn. */
  taken?: Card | null;
  /** By seat, the cards that were taken from the pile and are still held. */
  shown?: Card[][];
  scores?: number[];
  round?: number;
  turn?: number;
  /** From its top, once it is a pile that was turned over. */
  stock?: Card[];
  /** This round's events, or just the latest. */
  history?: (Pick<Event, "move"> & Partial<Event>)[];
}

/** All that one seat knows. It is the JSON that Python's `View.from_dict` reads. */
export interface View extends Position {
  format: number;
  rules: Rules;
  seat: number;
  to_move: number | null;
  phase: "draw" | "play" | "over";
  round: number;
  turn: number;
  taken: Card | null;
  legal_moves: string[];
  scores: number[];
  stock_size: number;
  history: Event[];
  winner: number | null;
  last_round: RoundResult | null;
}

/** A round, or a whole match where the rules set a target. It holds every hidden card. */
export class Game {
  /** A `seed` from 0 to 2^63 - 1 deals the same cards as in Python. */
  constructor(options?: Setting & { seed?: number | bigint });
  readonly rules: Rules;
  readonly players: number;
  readonly seed: number | bigint;
  /** Null once the game is over, though typed for use while it is not. */
  readonly toMove: number;
  readonly isOver: boolean;
  readonly phase: "draw" | "play" | "over";
  readonly scores: number[];
  readonly winner: number | null;
  /** Whether `max_turns` or `max_rounds` cut the game short. */
  readonly truncated: boolean;
  /** Whether the mover is being offered the first upcard, so that action 0 is `pass`. */
  readonly isOffered: boolean;
  /** Every action so far. With the rules, players and seed, they replay the game. */
  readonly actions: number[];
  /** This round's public events. */
  readonly history: Event[];
  /** Each finished round. A match's next round is dealt at once. */
  readonly rounds: RoundResult[];
  legalActions(): number[];
  legalMoves(): string[];
  /** The mover's whole knocks, such as `knock 5C`, each with its deadwood, the least first. */
  knocks(): Record<string, number>;
  /** The actions that `step` would play: one, unless the move is a whole knock. */
  actionsFor(move: Move): number[];
  /** Play a move. One that is refused throws a `RummyError` with the cause, and changes nothing. */
  step(move: Move): void;
  /** End the game, with no winner, because the mover gives up. */
  forfeit(): void;
  observe(seat: number): Observation;
  view(seat: number): View;
  /** An independent game in the same position, with the same cards to come. */
  copy(): Game;
  /**
   * The game as text that `rummy review` opens. It holds every hidden card. `playedBy` has, for
   * each action, null or whoever made it in place of the seat's player.
   */
  record(names?: string[], playedBy?: (string | null)[]): string;
}

export interface Prediction {
  /** For each action. A rule bot gives 1 to the move that it would play. */
  probabilities: Float32Array;
  /** The chance of winning, or the margin for a bot that plays for points. A rule bot has none. */
  value: number | null;
}

export interface Bot {
  readonly name: string;
  /** A legal action's number. */
  act(seen: Observation<ArrayLike<number>> | Position): number;
  /** A move as a person would make it: in notation, and a pass or a knock as a whole. */
  choose(position: Position): string;
  predict(seen: Observation<ArrayLike<number>> | Position): Prediction;
  /** Fetch the network for another setting, if the bot was loaded for just one. */
  prepare(setting: Setting): Promise<void>;
}

export interface BotOptions extends Setting {
  /** Makes its choices repeatable. */
  seed?: number | bigint;
  /** Play the likeliest move, and do not sample one. */
  deterministic?: boolean;
}

/**
 * One of `BOTS`. With `rules` or `players`, only the network for that setting is fetched;
 * with neither, all of them are.
 */
export function loadBot(name: string, options?: BotOptions): Promise<Bot>;

/** Rules in full, checked. */
export function loadRules(rules?: RulesLike): Rules;

/** Arrange up to 11 cards into the melds that leave the least deadwood; by Gin unless told. */
export function bestMelds(hand: Card[], rules?: RulesLike): Melding;

/** What cards count when they are left in a hand. */
export function handValue(cards: Card[], rules?: RulesLike): number;

/** The exported bot's name, and then the rule bots'. */
export const BOTS: readonly string[];

export const PRESETS: Readonly<Record<string, Rules>>;

/** What each action's number means. `place` is a draw's pile, or where a lay-off goes. */
export const MOVES: readonly Readonly<{
  name: string;
  verb: "draw" | "discard" | "layoff" | "meld";
  cards: readonly Card[];
  place: "" | "stock" | "discard" | "set" | "high" | "low";
}>[];

/** What bad input and illegal moves throw. */
export class RummyError extends Error {}
