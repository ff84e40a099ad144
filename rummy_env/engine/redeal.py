"""Dealing the cards that one seat has not seen, for search."""

from rummy_env._support.arrays import Array
from rummy_env.engine.bits import bit, lowest_card
from rummy_env.engine.chance import below, scramble
from rummy_env.engine.instructions import popcount, scratch
from rummy_env.engine.jit import Shared, inner, per_game
from rummy_env.engine.state import State


@per_game
def deal_unseen(
    game: State,
    seed: int,
    from_stock: Array,
    missing: Shared[Array],
    stock_cards: Shared[int],
    held_cards: Shared[int],
    buried: Shared[int],
) -> None:
    """Give each seat its `missing` cards, and fill the stock and the bottom of the pile.

    `stock_cards` may be anywhere, and a seat gets `from_stock` of them. `held_cards` missed the
    latest reshuffle, so they are in hands, and make up the rest.
    """
    game.seed, game.shuffle_seed = seed, scramble(seed, -3)
    fresh, old = scratch(), scratch()
    fresh_left = _shuffled(stock_cards, scramble(seed, -4), fresh)
    old_left = _shuffled(held_cards, scramble(seed, -5), old)
    for seat in range(game.num_players):
        for count in range(missing[seat]):
            if count < from_stock[seat]:
                fresh_left -= 1
                game.hands[seat] |= bit(fresh[fresh_left])
            else:
                old_left -= 1
                game.hands[seat] |= bit(old[old_left])
    for height in range(buried):
        game.pile[height] = fresh[height]
    for height in range(fresh_left - buried):
        game.stock[height] = fresh[buried + height]


@inner
def _shuffled(cards: int, seed: int, order: Array) -> int:
    """Put the cards at the front of `order`, in a random order, and count them."""
    count = popcount(cards)
    for last in range(count):
        other = below(scramble(seed, last), last + 1)
        order[last] = order[other]
        order[other] = lowest_card(cards)
        cards &= cards - 1
    return count
