"""The classic rule bots. They are yardsticks: a change in how one plays needs a new name."""

from rummy_agents.analysis.hand import (
    completers,
    is_tidy,
    loose_after_draw,
    loose_cards,
    loose_count,
    outlook,
)
from rummy_agents.analysis.info_state import NO_MOVE, InfoState, can_move, read_info_state
from rummy_agents.bots.sampling import NO_SEED
from rummy_env._support.arrays import Row
from rummy_env.engine.actions import DISCARD, DRAW_DISCARD, DRAW_STOCK, LAYOFF_SET, NUM_ACTIONS
from rummy_env.engine.bits import (
    bit,
    fold_aces,
    lowest_card,
    nth_card,
    read_plane,
    same_ranks,
    with_high_aces,
)
from rummy_env.engine.chance import below, scramble
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import Shared, inner, per_game
from rummy_env.engine.melds import fits_anywhere
from rummy_env.engine.scoring import card_points

RANDOM, GUIDE, COUNTER, HOLDER = range(4)


@per_game
def choose(observation: Row, mask: Row, number: int, style: Shared[int], seed: Shared[int]) -> int:
    position = read_info_state(observation)
    if not can_move(position, mask):
        return NO_MOVE
    random = tie_breaker(position, number, seed)
    action = NO_MOVE if style == RANDOM else _by_rule(style, position, mask, random)
    return or_any_legal(action, mask, random)


@inner
def tie_breaker(position: InfoState, number: int, seed: int) -> int:
    """A random number for one row of a batch. With NO_SEED it depends on the position alone."""
    return scramble(position.hand, position.unseen) if seed == NO_SEED else scramble(seed, number)


@inner
def any_of(cards: int, random: int) -> int:
    return nth_card(cards, below(random, popcount(cards)))


@inner
def or_any_legal(action: int, mask: Row, random: int) -> int:
    """The action, unless a caller's own mask rules it out."""
    return action if action != NO_MOVE and mask[action] else _any_legal(mask, random)


@inner
def _any_legal(mask: Row, random: int) -> int:
    count = 0
    for action in range(NUM_ACTIONS):
        count += mask[action] != 0
    skip = below(random, count)
    for action in range(NUM_ACTIONS):
        skip -= mask[action] != 0
        if skip < 0:
            return action
    return NO_MOVE


@inner
def _by_rule(style: int, position: InfoState, mask: Row, random: int) -> int:
    hand, table = position.hand, position.table
    if position.drawing:
        after = loose_after_draw(hand | position.top, table)
        return DRAW_DISCARD if after <= loose_count(hand, table) else DRAW_STOCK

    loose = loose_after_draw(hand, table)
    if style != HOLDER or loose <= 1:
        for action in range(LAYOFF_SET, NUM_ACTIONS):
            if mask[action] and is_tidy(hand, table, loose, action):
                return action

    legal = read_plane(mask, DISCARD)
    remaining = legal & loose_cards(hand, table, loose)
    best_cards, best_score = legal, -(1 << 30)
    while remaining:
        card = lowest_card(remaining)
        remaining &= remaining - 1
        score = _guide_score(position, card) if style == GUIDE else _counter_score(position, card)
        if score > best_score:
            best_cards, best_score = bit(card), score
        elif score == best_score:
            best_cards |= bit(card)
    if not best_cards:
        return NO_MOVE
    return DISCARD + any_of(best_cards, random)


@inner
def _guide_score(position: InfoState, card: int) -> int:
    """In tenths, so that ties are exact."""
    others, ace_high = position.hand ^ bit(card), position.table.ace_high
    place, places = with_high_aces(bit(card), ace_high), with_high_aces(others, ace_high)
    of_rank = popcount(others & same_ranks(bit(card)))
    adjacent = popcount(fold_aces(places & (place << 1 | place >> 1)))
    gapped = popcount(fold_aces(places & (place << 2 | place >> 2)))
    return int(
        10 * card_points(card, position.ace_points) - 60 * (of_rank + adjacent) - 36 * gapped
    )


@inner
def _counter_score(position: InfoState, card: int) -> int:
    """In twentieths, so that ties are exact."""
    table = position.table
    after = outlook(position.hand ^ bit(card), table, position.unseen)
    risky = bit(card) & (fits_anywhere(table) | completers(position.shown, table.ace_high)) != 0
    score = after.total_gain + 3 * popcount(after.winning) - 20 * after.loose - 4 * risky
    return int(20 * score + card_points(card, position.ace_points))
