"""Version 1 of the features: a token for each card, and a context for the position."""

from typing import Any

from rummy_agents.analysis.hand import loose_after_draw, loose_cards
from rummy_agents.analysis.info_state import NO_MOVE, can_move, read_info_state
from rummy_agents.analysis.options import write_options
from rummy_agents.features.feature_set import FeatureSet
from rummy_agents.features.v1 import layout
from rummy_agents.features.v1.context import write_context
from rummy_agents.features.v1.tokens import write_tokens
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
    position = read_info_state(row)
    if not can_move(position, mask):
        return NO_MOVE
    cards = position.hand | position.top * position.drawing
    count = loose_after_draw(cards, position.table)
    loose = loose_cards(cards, position.table, count)
    own_turns = (read_wide(row, at.TURN) - 1) // max(row[at.NUM_PLAYERS], 1)
    choices = write_options(position, mask, count, loose, own_turns, patience, options)
    if even_if_forced or choices > 1:
        write_tokens(row, position, cards, count, loose, tokens)
        write_context(row, position, count, loose, context)
    return choices


def _as_graph(position: Any) -> tuple[Any, Any]:
    # Imported here, because only these need the `export` extra.
    from rummy_agents.features.v1.onnx.context import context
    from rummy_agents.features.v1.onnx.tokens import tokens

    return tokens(position), context(position)


FEATURES = FeatureSet(
    version=1,
    token_scale=layout.TOKEN_SCALE,
    context_size=layout.CONTEXT_SIZE,
    present=layout.FLAG.present,
    prior=layout.CONTEXT.prior,
    write=write_features,
    as_graph=_as_graph,
)
