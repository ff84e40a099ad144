"""Hidden information, which only training sees: the critic's inputs, and hand-reading targets."""

import numpy as np

from rummy_agents.analysis.hand import Outlook, completers, loose_after_draw, loose_cards, outlook
from rummy_agents.analysis.knocking import best_discards, prospect, table_of_melds
from rummy_env._support.arrays import Array
from rummy_env.engine.bits import bit
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import inner, per_game
from rummy_env.engine.melds import TableMelds, cleared, table_of
from rummy_env.engine.rule_fields import KNOCK
from rummy_env.engine.scoring import hand_points
from rummy_env.engine.state import DRAW, MAX_PLAYERS, State

_PER_SEAT = 11
_LOOSE, _HELPFUL = 0, 5  # two of a seat's columns
_LOOSE_UNIT = 4
PRIVILEGED_SIZE = _PER_SEAT * MAX_PLAYERS + 4

# For each token, whether the card would help the next seat, complete a meld for it, or put it out;
# and whether another hand holds a card that this one is waiting for.
READING_TARGETS = 4


def lead_weights() -> Array:
    """Weights on the privileged inputs for about how many cards the mover leads the next seat by.

    A loose card counts against a seat, and a good chance of a helpful draw for it.
    """
    seat = np.zeros(_PER_SEAT, np.float32)
    seat[_LOOSE], seat[_HELPFUL] = -_LOOSE_UNIT, 1
    return np.pad(np.concatenate([seat, -seat]), (0, PRIVILEGED_SIZE - 2 * _PER_SEAT))


@per_game
def write_hidden(game: State, privileged: Array, targets: Array) -> None:
    """Fill zeroed `privileged[PRIVILEGED_SIZE]` and `targets[token, READING_TARGETS]`."""
    table, mover = table_of(game, game.to_move), game.to_move
    stock = others = 0
    for index in range(game.stock_size):
        stock |= bit(game.stock[index])
    for seat in range(game.num_players):
        others |= game.hands[seat] * (seat != mover)
    top = bit(game.pile[game.pile_size - 1]) if game.phase == DRAW else 0
    cards = game.hands[mover] | top

    spare = loose_cards(cards, table, loose_after_draw(cards, table))
    own = _best_outlook(cards, spare, table, stock)
    _write_seat(privileged, 0, game, game.hands[mover], own, stock)
    for place in range(1, game.num_players):
        seat = (mover + place) % game.num_players
        hand = game.hands[seat]
        theirs = outlook(hand, table_of(game, seat), stock | cards)
        _write_seat(privileged, _PER_SEAT * place, game, hand, theirs, stock)
        if place == 1:
            _write_targets(targets, cards, theirs, table, others)
            for column, wanted in enumerate(
                (theirs.helpful, theirs.melding, theirs.nearing, theirs.winning)
            ):
                privileged[PRIVILEGED_SIZE - 4 + column] = (
                    3 * popcount(spare & wanted) / max(popcount(spare), 1)
                )
    if game.going_out == KNOCK:
        _write_deadwood(privileged, game, cards, stock)


@inner
def _write_deadwood(privileged: Array, game: State, cards: int, stock: int) -> None:
    """Knocking is for two, so these take the columns of the third and fourth seats."""
    table, ace_points, limit = table_of(game, game.to_move), game.ace_points, game.knock_limit
    discards = best_discards(cards, table, ace_points, 0, cards).cards
    hand, other = cards ^ (discards & -discards), game.hands[1 - game.to_move]
    column, draws = 2 * _PER_SEAT, max(game.stock_size, 1)
    for each in (hand, other):
        ahead = prospect(each, cleared(table), ace_points, limit, stock)
        for value in (
            ahead.deadwood / 20,
            min(ahead.deadwood, 12) / 4,
            1.0 * (ahead.deadwood <= limit),
            ahead.total_saved / draws / 4,
            2 * popcount(ahead.knocking) / draws,
            8 * popcount(ahead.ginning) / draws,
        ):
            privileged[column] = value
            column += 1
    melds = arrange(hand, table, ace_points)
    defence = arrange(other, table_of_melds(melds, table.ace_high), ace_points).deadwood
    if melds.deadwood <= limit:  # what a knock would bring
        privileged[column] = (defence - melds.deadwood) / 15
        privileged[column + 1] = defence <= melds.deadwood


@inner
def _best_outlook(cards: int, spare: int, table: TableMelds, stock: int) -> Outlook:
    """The outlook after the discard that the real stock favours."""
    best = Outlook(0, -1, 0, 0, 0, 0)
    while spare:
        after = outlook(cards ^ spare & -spare, table, stock)
        spare &= spare - 1
        if _outlook_score(after) > _outlook_score(best):
            best = after
    return best


@inner
def _outlook_score(hand: Outlook) -> int:
    return int(hand.total_gain + 3 * popcount(hand.winning))


@inner
def _write_seat(
    privileged: Array, column: int, game: State, hand: int, ahead: Outlook, stock: int
) -> None:
    share = 8 / max(game.stock_size, 8)
    for value in (
        ahead.loose / _LOOSE_UNIT,
        1.0 * (ahead.loose <= 1),
        1.0 * (ahead.loose <= 2),
        1.0 * (ahead.loose <= 3),
        1.0 * (ahead.loose <= 5),
        share * popcount(ahead.helpful & stock),
        share * popcount(ahead.melding & stock),
        share * popcount(ahead.nearing & stock) / 2,
        min(2 * share * popcount(ahead.winning & stock), 4.0),
        1.0 * (ahead.winning & stock != 0),
        hand_points(hand, game.ace_points) / 40,
    ):
        privileged[column] = value
        column += 1


@inner
def _write_targets(
    targets: Array, cards: int, following: Outlook, table: TableMelds, others: int
) -> None:
    remaining, wanted = cards, completers(cards, table.ace_high)
    for token in range(popcount(cards)):
        card = remaining & -remaining
        remaining ^= card
        targets[token, 0] = following.helpful & card != 0
        targets[token, 1] = following.melding & card != 0
        targets[token, 2] = following.winning & card != 0
        targets[token, 3] = wanted & ~completers(cards ^ card, table.ace_high) & others != 0
