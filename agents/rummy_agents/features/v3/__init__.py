"""Version 3 of the features: version 2's, and then exact facts about deadwood, for knocking.

It has no ONNX twin.
"""

import dataclasses

from rummy_agents.analysis.hand import loose_after_draw, loose_cards
from rummy_agents.analysis.info_state import NO_MOVE, can_move, read_info_state
from rummy_agents.analysis.knock_options import write_knock_options
from rummy_agents.analysis.knocking import barred_in, best_knock, plays_knocking, unmelded_cards
from rummy_agents.features import v2
from rummy_agents.features.v1.context import write_context
from rummy_agents.features.v1.tokens import write_tokens
from rummy_agents.features.v3.deadwood import write_deadwood_facts, write_knock_context
from rummy_agents.features.v3.layout import DEADWOOD_SCALE, FIRST_CONTEXT, FIRST_FACT, KnockContext
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.encode import read_wide
from rummy_env.engine.jit import Shared, per_game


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
    if not plays_knocking(row):
        return v2.write_features(row, mask, patience, even_if_forced, tokens, context, options)
    position = read_info_state(row)
    if not can_move(position, mask):
        return NO_MOVE
    cards = position.hand | position.top if position.drawing else position.hand
    best, limit = best_knock(position, barred_in(row, position)), row[at.RULE.knock_limit]
    unmelded = unmelded_cards(cards, position.table, position.ace_points)
    turns = (read_wide(row, at.TURN) - 1) // 2
    choices = write_knock_options(position, mask, best, limit, unmelded, turns, patience, options)
    if even_if_forced or choices > 1:
        count = loose_after_draw(cards, position.table)
        loose = loose_cards(cards, position.table, count)
        write_tokens(row, position, cards, count, loose, tokens)
        write_context(row, position, count, loose, context)
        v2.write_house_parts(row, position, tokens, context)
        write_deadwood_facts(row, position, cards, best.deadwood, tokens, FIRST_FACT)
        write_knock_context(row, position, best.deadwood, context, FIRST_CONTEXT)
    return choices


FEATURES = dataclasses.replace(
    v2.FEATURES,
    version=3,
    token_scale=v2.FEATURES.token_scale + DEADWOOD_SCALE,
    context_size=FIRST_CONTEXT + len(KnockContext._fields),
    write=write_features,
    as_graph=None,
    sees_deadwood=True,
)
