"""Version 2 of the features: version 1's, and then what house rules add.

A version 1 network becomes a version 2 one, that plays alike, by gaining weights of zero.
"""

import dataclasses
from typing import Any

from rummy_agents.analysis.hand import outlook
from rummy_agents.analysis.info_state import (
    NO_MOVE,
    InfoState,
    read_info_state,
    recent_cards,
)
from rummy_agents.features import v1
from rummy_agents.features.v1.layout import CONTEXT_SIZE, FLAG, TOKEN_SIZE
from rummy_agents.features.v2.layout import HOUSE_SCALE, MOST_POINTS, HouseContext, HouseFacts
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.bits import ACES
from rummy_env.engine.instructions import popcount
from rummy_env.engine.jit import Shared, inner, per_game
from rummy_env.engine.rule_fields import END, TURN_OVER


@per_game
def write_features(
    row: Row,
    mask: Row,
    patience: Shared[int],
    even_if_forced: Shared[bool],
    tokens: Array,
    context: Array,
    options: Array,
) -> int:
    choices = v1.write_features(row, mask, patience, even_if_forced, tokens, context, options)
    if len(row) > at.OBSERVATION_SIZE and (choices > 1 or (even_if_forced and choices != NO_MOVE)):
        write_house_parts(row, read_info_state(row), tokens, context)
    return choices


@inner
def write_house_parts(row: Row, position: InfoState, tokens: Array, context: Array) -> None:
    """Add this version's columns, once version 1's are written."""
    top = recent_cards(row, at.STOCK, 1)
    _write_facts(row, position, top, tokens)
    _write_context(row, position, top, context)


@inner
def _write_facts(row: Row, position: InfoState, top: int, tokens: Array) -> None:
    cards, players = position.hand | position.top * position.drawing, row[at.NUM_PLAYERS]
    next_draw = recent_cards(row, at.STOCK, players) & ~recent_cards(row, at.STOCK, players - 1)
    loose, remaining = 0, cards
    for index in range(popcount(cards)):
        loose |= (remaining & -remaining) * tokens[index, FLAG.loose]
        remaining &= remaining - 1
    remaining = cards
    for index in range(popcount(cards)):
        card = remaining & -remaining
        remaining ^= card
        with_top = outlook(cards ^ card, position.table, top)
        with_next = outlook(cards ^ card, position.table, next_draw)
        aces = popcount(loose & ~card & ACES)
        facts = HouseFacts(
            top_gain=with_top.total_gain,
            top_wins=popcount(with_top.winning),
            next_draw_gain=with_next.total_gain,
            next_draw_wins=popcount(with_next.winning),
            loose_ace_points=min((position.ace_points - 1) * aces, MOST_POINTS),
        )
        for column, fact in enumerate(facts):
            tokens[index, TOKEN_SIZE + column] = fact


@inner
def _write_context(row: Row, position: InfoState, top: int, context: Array) -> None:
    rummy = max(row[at.RULE.rummy_multiplier] - 1, 0) / 2
    house = HouseContext(
        hand_size=row[at.RULE.hand_size] / 10,
        ace_points=(position.ace_points - 1) / 15,
        own_rummy=rummy * (row[at.LAID_EARLIER] == 0),
        next_rummy=rummy * (row[at.LAID_EARLIER + 1] == 0),
        must_discard=1.0 * position.table.must_discard,
        locked=1.0 * position.table.locked,
        next_locked=1.0 * (row[at.RULE.meld_first] != 0 and row[at.HAS_MELDED + 1] == 0),
        turns_over=1.0 * (row[at.RULE.restock] == TURN_OVER),
        ends_with_stock=1.0 * (row[at.RULE.restock] == END),
        stock_is_known=1.0 * (top != 0),
    )
    for column, value in enumerate(house):
        context[CONTEXT_SIZE + column] = value


def _as_graph(position: Any) -> tuple[Any, Any]:
    from rummy_agents.features.v2.onnx import as_graph  # it needs the `export` extra

    return as_graph(position)


FEATURES = dataclasses.replace(
    v1.FEATURES,
    version=2,
    token_scale=v1.FEATURES.token_scale + HOUSE_SCALE,
    context_size=CONTEXT_SIZE + len(HouseContext._fields),
    write=write_features,
    as_graph=_as_graph,
    sees_house_rules=True,
)
