"""The rule bots under knocking. They are yardsticks: a change in how one plays needs a new name."""

from rummy_agents.analysis.hand import completers
from rummy_agents.analysis.info_state import NO_MOVE, InfoState, can_move, read_info_state
from rummy_agents.analysis.knocking import (
    barred_in,
    best_discards,
    best_knock,
    knock_step,
    plays_knocking,
    prospect,
)
from rummy_agents.bots.rules import classic
from rummy_agents.bots.rules.classic import GUIDE, HOLDER, RANDOM, any_of, or_any_legal, tie_breaker
from rummy_env._support.arrays import Row
from rummy_env.engine import layout as at
from rummy_env.engine.actions import DISCARD, DRAW_DISCARD, DRAW_STOCK
from rummy_env.engine.bits import bit, read_plane
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import Shared, inner, per_game

NEAR_WALL = 6  # `holder` stops waiting for gin with this many cards, or fewer, left to be drawn


@per_game
def choose(observation: Row, mask: Row, number: int, style: Shared[int], seed: Shared[int]) -> int:
    """A rule bot's move in a rummy-v1 position, with knocking or without."""
    if style == RANDOM or not plays_knocking(observation):
        return classic.choose(observation, mask, number, style, seed)
    position = read_info_state(observation)
    if not can_move(position, mask):
        return NO_MOVE
    random = tie_breaker(position, number, seed)
    if position.drawing:
        takes = _takes_top(style, observation, position) and mask[DRAW_DISCARD] != 0
        return or_any_legal(DRAW_DISCARD if takes else DRAW_STOCK, mask, random)
    return or_any_legal(_after_draw(style, observation, position, mask, random), mask, random)


@inner
def _takes_top(style: int, row: Row, position: InfoState) -> bool:
    if style == GUIDE:
        return bool(position.top & completers(position.hand, position.table.ace_high))
    blind = prospect(position.hand, position.table, position.ace_points, 0, position.unseen)
    saved = blind.deadwood - best_knock(position, barred_in(row, position)).deadwood
    return saved * popcount(position.unseen) > blind.total_saved


@inner
def _after_draw(style: int, row: Row, position: InfoState, mask: Row, random: int) -> int:
    barred, legal = barred_in(row, position), read_plane(mask, DISCARD)
    best, limit = best_knock(position, barred), int(row[at.RULE.knock_limit])
    if style == GUIDE and not position.melded:
        allowed = legal & ~_repeats(row)
        best = best_discards(position.hand, position.table, position.ace_points, barred, allowed)
    if style == HOLDER and row[at.STOCK_SIZE] - row[at.RULE.wall] > NEAR_WALL:
        limit = 0
    if best.cards and (position.melded or best.deadwood <= limit):
        step = knock_step(position, bit(any_of(best.cards, random)))
        if step != NO_MOVE:
            return step
    cards = best.cards if style == GUIDE else _most_promising(position, legal)
    return DISCARD + any_of(cards, random) if cards else NO_MOVE


@inner
def _repeats(row: Row) -> int:
    """The discards that might repeat an earlier turn's draw and discard.

    Only a turn that takes back one of the seat's own discards can, and only with another of them.
    """
    own_discards = read_plane(row, at.DISCARDED)
    return own_discards if read_plane(row, at.TAKEN) & own_discards else 0


@inner
def _most_promising(position: InfoState, legal: int) -> int:
    """The discards that leave the least deadwood on average after one more unseen card."""
    best_cards, least, draws = 0, 1 << 40, max(popcount(position.unseen), 1)
    while legal:
        card = legal & -legal
        legal ^= card
        hand = position.hand ^ card
        after = prospect(hand, position.table, position.ace_points, 0, position.unseen)
        total = after.deadwood * draws - after.total_saved  # a sum, so that ties are exact
        if total < least:
            best_cards, least = card, total
        elif total == least:
            best_cards |= card
    return best_cards
