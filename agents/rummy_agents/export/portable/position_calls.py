"""A game laid out from what the mover can see, for a developer who has a game of their own."""

from typing import Annotated, Any, TypeAlias

import numpy as np

from rummy_agents.export.portable.errors import FAULT, Detail, told
from rummy_agents.export.portable.game_calls import (
    BlankGame,
    ChangedGame,
    Rules,
    set_rules,
    struct_of,
)
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import (
    DRAW_DISCARD,
    DRAW_STOCK,
    NUM_ACTIONS,
    SHORTEST_RUN,
    is_discard,
    is_meld,
)
from rummy_env.engine.backends.portable.calls import Items, Struct
from rummy_env.engine.bits import CARDS, DECK, SUITS, bit, lowest_card, same_ranks
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.deal import hand_size, stock_is_known
from rummy_env.engine.instructions import copy_state, popcount
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import cleared, table_of
from rummy_env.engine.position import earliest_turn, laid_down
from rummy_env.engine.refusals import ALLOWED, Ruling, ruling_of
from rummy_env.engine.rule_fields import KNOCK, TURN_OVER
from rummy_env.engine.state import DRAW, MAX_AGE, MAX_PLAYERS, NOBODY, PLAY, State

UNKNOWN = -1
RESTOCK, SEEN_DRAW = -1, -2  # in place of an event's action
EVENT_SIZE = 3
_LONGEST_MELD = CARDS // SUITS

POSITION = struct_of(
    *((name, np.int64) for name in ("hand", "taken")),
    ("melds", np.int64, CARDS // SHORTEST_RUN),
    *((name, np.int64, MAX_PLAYERS) for name in ("shown", "scores")),
    ("hand_sizes", np.int32, MAX_PLAYERS),
    *((name, np.int32) for name in ("players", "seat", "has_drawn", "round", "turn")),
    *((name, np.int32) for name in ("stock_size", "pile_count", "stock_count")),
    *((name, np.int8, CARDS) for name in ("pile", "stock")),
)
Position: TypeAlias = Annotated[Any, Struct("position", POSITION)]


@inner
def lay_out(
    game: ChangedGame,
    rules: Rules,
    position: Position,
    history: Annotated[Array, Items("int64")],
    detail: Detail,
    blank: BlankGame,
) -> int:
    """Make a game for a bot to observe, from the mover's side of a table of your own.

    Sets of cards are sums of RUMMY_CARD. `pile` goes from the bottom, and `stock`, once it is a
    pile that was turned over, from the top. `stock_size` is -1 if `pile` is whole, and `turn` and
    `round` may be 0. `history` may be empty. It has three numbers for each of the round's latest
    events: the seat, the action, and the cards that it showed. Action 0 has the card passed over,
    -1 is a restock, and -2 has a card that all saw drawn from the stock. The hidden cards are
    stand-ins, so play the game no further than this turn.
    """
    ruling = set_rules(blank, rules, position.players)
    if ruling.reason == ALLOWED:
        ruling = _lay_table(blank, position)
    if ruling.reason == ALLOWED:
        ruling = _check_sizes(blank, position)
    if ruling.reason == ALLOWED:
        ruling = _recall(blank, position, history)
    if ruling.reason == ALLOWED:
        ruling = _fill_hands(blank, position)
    if ruling.reason == ALLOWED:
        copy_state(game, blank)
    return told(ruling, detail)


@inner
def _lay_table(game: State, position: Position) -> Ruling:
    """Put the named cards in their places."""
    if not 0 <= position.seat < game.num_players:
        return ruling_of(FAULT.bad_seat)
    if not (0 <= position.pile_count <= CARDS and 0 <= position.stock_count <= CARDS):
        return ruling_of(FAULT.bad_cards)
    game.to_move, game.winner, game.round = position.seat, NOBODY, max(position.round, 1)
    game.phase = PLAY if position.has_drawn else DRAW
    placed = game.hands[position.seat] = position.hand
    for cards in position.melds:
        if cards & placed:
            return ruling_of(FAULT.card_twice, cards & placed)
        if cards and not _lay_meld(game, cards):
            return ruling_of(FAULT.not_a_meld, cards & DECK)
        placed |= cards
    game.pile_size = position.pile_count
    for index in range(position.pile_count + position.stock_count):
        depth = index - position.pile_count
        card = position.pile[index] if depth < 0 else position.stock[depth]
        if not 0 <= card < CARDS or (placed & ~DECK):
            return ruling_of(FAULT.bad_cards)
        if bit(card) & placed:
            return ruling_of(FAULT.card_twice, bit(card))
        placed |= bit(card)
        if depth < 0:
            game.pile[index] = card
        else:
            game.stock[position.stock_count - 1 - depth] = card
            game.reshuffled |= bit(card)
    return ruling_of(FAULT.bad_cards if placed & ~DECK else ALLOWED)


@inner
def _lay_meld(game: State, cards: int) -> bool:
    """Put cards on the table, if the engine arranges them as just one meld."""
    if (cards & ~DECK) or popcount(cards) > _LONGEST_MELD:
        return False
    best = arrange(cards, cleared(table_of(game, 0)), 1)
    lows, highs = best.runs & ~(best.runs << 1), best.runs & ~(best.runs >> 1)
    if best.unmelded or popcount(lows) + popcount(same_ranks(best.sets)) // SUITS != 1:
        return False
    game.sets, game.runs = game.sets | best.sets, game.runs | (cards & ~best.sets)
    game.run_lows, game.run_highs = game.run_lows | lows, game.run_highs | highs
    return True


@inner
def _check_sizes(game: State, position: Position) -> Ruling:
    dealt, has_drawn = hand_size(game, game.num_players), game.phase == PLAY
    if popcount(position.hand) != position.hand_sizes[game.to_move]:
        stated = position.hand_sizes[game.to_move]
        return ruling_of(FAULT.hand_miscounted, 0, popcount(position.hand), stated)
    held = popcount(game.sets | game.runs)
    for size in position.hand_sizes[: game.num_players]:
        held += size
    if held != dealt * game.num_players + has_drawn:
        return ruling_of(FAULT.cards_miscounted, 0, held, dealt * game.num_players + has_drawn)
    for seat in range(game.num_players):
        size, is_mid_turn = position.hand_sizes[seat], has_drawn and seat == game.to_move
        if not 1 <= size <= dealt + is_mid_turn:
            return ruling_of(FAULT.bad_hand_size, 0, size, dealt + is_mid_turn)
        if game.going_out == KNOCK and size < dealt and not is_mid_turn:
            return ruling_of(FAULT.melds_before_knock)
    if not (has_drawn or game.pile_size):
        return ruling_of(FAULT.empty_pile)
    most = CARDS - held - game.pile_size
    size = (position.stock_count or most) if position.stock_size == UNKNOWN else position.stock_size
    if not game.wall - has_drawn < size <= most:
        return ruling_of(FAULT.bad_stock_size, 0, size)
    game.stock_size = size
    return ruling_of(ALLOWED)


@inner
def _recall(game: State, position: Position, history: Array) -> Ruling:
    """Give the game the memory that playing the events would have, going back from the last."""
    elapsed, played, told_of, restocked = 0, 0, position.taken, False
    game.taken = position.taken
    # Until the turn is known, `first_laid` holds how many turns ago, and `meld_scores` the cards.
    for start in range(len(history) - EVENT_SIZE, -1, -EVENT_SIZE):
        seat, action, cards = history[start], history[start + 1], history[start + 2]
        if (cards & ~DECK) or not SEEN_DRAW <= action < NUM_ACTIONS:
            return ruling_of(FAULT.bad_action)
        if action == RESTOCK:
            game.reshuffled, restocked = game.reshuffled if restocked else cards, True
            continue
        if not 0 <= seat < game.num_players:
            return ruling_of(FAULT.bad_seat)
        if action == DRAW_STOCK:
            _note_age(game.passed[seat], cards, elapsed)
            continue
        if action == DRAW_DISCARD and not elapsed:
            game.taken = cards
        if action in (DRAW_DISCARD, SEEN_DRAW):
            game.shown[seat] |= cards & ~played
        elif is_discard(action):
            elapsed += 1
            _note_age(game.discarded[seat], cards, elapsed)
        else:
            game.has_melded[seat] |= is_meld(action)
            game.first_laid[seat] = elapsed
            game.meld_scores[seat] += popcount(cards)
        played |= cards
        told_of |= cards
    return _set_turn(game, position, elapsed, told_of)


@inner
def _note_age(ages: Array, card: int, elapsed: int) -> None:
    if card and not ages[lowest_card(card)]:
        ages[lowest_card(card)] = min(1 + elapsed, MAX_AGE)


@inner
def _set_turn(game: State, position: Position, elapsed: int, told_of: int) -> Ruling:
    dealt, has_drawn = hand_size(game, game.num_players), game.phase == PLAY
    sizes = position.hand_sizes[: game.num_players]
    pile_size = CARDS - dealt * game.num_players - has_drawn - game.stock_size + (game.taken != 0)
    earliest = max(earliest_turn(dealt, sizes, game.to_move, has_drawn, pile_size), 1 + elapsed)
    if position.turn and position.turn < earliest:
        return ruling_of(FAULT.early_turn, 0, position.turn, earliest)
    # A turn that took from the pile left it no deeper, so the table does not tell of it.
    game.turn = position.turn or earliest
    for seat in range(game.num_players):
        game.turn += 0 if position.turn else popcount(position.shown[seat] & ~told_of)
    for seat in range(game.num_players):
        laid = laid_down(dealt, sizes[seat], has_drawn and seat == game.to_move)
        before_history = laid - game.meld_scores[seat]
        game.has_melded[seat] |= before_history >= SHORTEST_RUN
        if laid:
            is_old = before_history > 0 and game.going_out != KNOCK
            game.first_laid[seat] = 1 if is_old else game.turn - game.first_laid[seat]
        game.scores[seat] = max(position.scores[seat], 0)
    return ruling_of(ALLOWED)


@inner
def _fill_hands(game: State, position: Position) -> Ruling:
    """Give the other seats the cards that they are known to hold, and then any unseen ones."""
    known = game.stock_size if stock_is_known(game.restock, game.reshuffled) else 0
    if position.stock_count != known or (position.stock_count and game.restock != TURN_OVER):
        return ruling_of(FAULT.stock_miscounted, 0, position.stock_count, known)
    melded, hand = game.sets | game.runs, position.hand
    if game.taken and (game.phase == DRAW or popcount(game.taken & (hand | melded)) != 1):
        return ruling_of(FAULT.bad_taken, game.taken & DECK)
    game.shown[game.to_move] |= game.taken & hand
    unseen = DECK & ~(hand | melded)
    for height in range(game.pile_size):
        unseen &= ~bit(game.pile[height])
    for height in range(known):
        unseen &= ~bit(game.stock[height])
    for seat in range(game.num_players):
        shown = game.shown[seat] = game.shown[seat] | position.shown[seat]
        if seat != game.to_move and (shown & ~unseen):
            return ruling_of(FAULT.card_twice, shown & ~unseen & DECK)
        if popcount(shown | game.hands[seat]) > position.hand_sizes[seat]:
            return ruling_of(FAULT.bad_shown, shown & DECK)
        game.hands[seat] |= shown
        unseen &= ~shown
    for seat in range(game.num_players):
        for _ in range(position.hand_sizes[seat] - popcount(game.hands[seat])):
            game.hands[seat] |= unseen & -unseen
            unseen &= unseen - 1
    return ruling_of(ALLOWED)
