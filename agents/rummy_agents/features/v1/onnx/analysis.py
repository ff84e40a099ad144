"""The public analysis, as in `rummy_agents.features.v1.analysis`, from the tokens and context."""

import numpy as np

from rummy_agents.features.v1.analysis import PATIENCE
from rummy_agents.features.v1.analysis_layout import (
    BEST_SCALE,
    CARD_COLUMNS,
    COLUMN,
    FIRST_SHORTFALL,
    LIMIT,
    SHORTFALL_SCALE,
    Prospects,
)
from rummy_agents.features.v1.layout import FACT, FLAG
from rummy_agents.features.v1.onnx.context import context
from rummy_agents.features.v1.onnx.tokens import tokens
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.options import in_a_row, options
from rummy_agents.graph.tensor import FLOAT, Tensor, apply, concatenate, maximum, minimum, stack
from rummy_env.engine.bits import CARDS


def analysis(position: TensorInfoState, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The cards, the summary, and whether each move is sensible, for a seat that is to move."""
    known = tokens(position)
    loose = known[..., FLAG.loose]
    flags = [known[..., getattr(FLAG, name)] for name in CARD_COLUMNS[:FIRST_SHORTFALL]]
    shortfalls = [
        minimum(loose * known[..., getattr(FACT, name)] / scale, LIMIT)
        for name, scale in zip(CARD_COLUMNS[FIRST_SHORTFALL:], SHORTFALL_SCALE, strict=True)
    ]
    rows = stack([*flags, *shortfalls])  # [batch, token, column], with zeros for padding
    is_card = position.token_cards[:, None] == np.arange(CARDS)[:, None]

    best = [
        (loose * known[..., getattr(FACT, name)]).max(1, keepdims=True) / scale
        for name, scale in zip(Prospects._fields, BEST_SCALE, strict=True)
    ]
    top = (rows[..., COLUMN.loose :] * flags[COLUMN.top_discard][..., None]).sum(1)
    summary = minimum(maximum(concatenate([context(position), *best, top]), -LIMIT), LIMIT)
    return is_card @ rows, summary, _sensible(position, mask)


def _sensible(position: TensorInfoState, mask: Tensor) -> Tensor:
    actions, allowed = map(in_a_row, options(position, mask, PATIENCE))
    otherwise = ((mask != 0) & ~allowed.any(1, keepdims=True)).astype(FLOAT)
    chosen = allowed.astype(FLOAT)
    return apply("ScatterElements", otherwise, actions, chosen, axis=1, reduction="add") > 0
