"""Dealing the cards that one seat has not seen, for search."""

from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import kernel
from rummy_env.engine.bits import bit, lowest_card
from rummy_env.engine.chance import below, scramble
from rummy_env.engine.instructions import popcount, scratch
from rummy_env.engine.jit import Shared, inner, per_game
from rummy_env.engine.knock import mover_can_knock
from rummy_env.engine.state import MAX_HAND, State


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
    _put_away(game, fresh, fresh_left, buried)


@kernel
def deal_knocker(games: Array, unseen: int, buried: int, tries: int) -> bool:
    """Deal each mover's `unseen` cards again until it can knock, and say whether all then can.

    Every try is a fresh deal, so all the hands that can knock are equally likely.
    """
    cards = scratch()
    for index in range(len(games)):
        game = games[index]
        hand, seed = game.hands[game.to_move], scramble(game.seed, -6)
        count = _shuffled(unseen, seed, cards)
        for attempt in range(1, tries + 1):
            game.hands[game.to_move] = hand & ~unseen
            for place in range(popcount(hand & unseen)):
                other = place + below(scramble(seed, place - attempt * MAX_HAND), count - place)
                cards[place], cards[other] = cards[other], cards[place]
                game.hands[game.to_move] |= bit(cards[place])
            if mover_can_knock(game):
                break
            if attempt == tries:
                return False
        rest = unseen & ~game.hands[game.to_move]
        _put_away(game, cards, _shuffled(rest, scramble(game.seed, -7), cards), buried)
    return True


@inner
def _put_away(game: State, cards: Array, count: int, buried: int) -> None:
    """Put the first `count` cards at the bottom of the pile, and then in the stock."""
    for height in range(buried):
        game.pile[height] = cards[height]
    for height in range(count - buried):
        game.stock[height] = cards[buried + height]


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
