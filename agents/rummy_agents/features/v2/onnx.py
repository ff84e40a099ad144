"""Version 2's columns as ONNX operations."""

from rummy_agents.features.v1.onnx.context import context as v1_context
from rummy_agents.features.v1.onnx.tokens import tokens as v1_tokens
from rummy_agents.features.v2.layout import MOST_POINTS, HouseContext, HouseFacts
from rummy_agents.graph.boards import popcount
from rummy_agents.graph.hand import outlook
from rummy_agents.graph.info_state import TensorInfoState
from rummy_agents.graph.tensor import Tensor, concatenate, maximum, minimum, stack
from rummy_env.engine import layout as at
from rummy_env.engine.bits import ACES
from rummy_env.engine.rule_fields import END, TURN_OVER


def as_graph(position: TensorInfoState) -> tuple[Tensor, Tensor]:
    entry, card, players = position.entry, position.token_bits, position.num_players
    top = position.recent(at.STOCK, 1)
    next_draw = position.recent(at.STOCK, players) & ~position.recent(at.STOCK, players - 1)
    after = outlook(position.cards ^ card, position.table, position.loose_without)
    ace_extra = maximum(entry(at.RULE.ace_points) - 1, 0)
    facts = HouseFacts(
        top_gain=after.total_gain(top),
        top_wins=after.winning & top != 0,
        next_draw_gain=after.total_gain(next_draw),
        next_draw_wins=after.winning & next_draw != 0,
        loose_ace_points=minimum(ace_extra * popcount(position.loose & ~card & ACES), MOST_POINTS),
    )
    rummy = maximum(entry(at.RULE.rummy_multiplier) - 1, 0) / 2
    meld_first = entry(at.RULE.meld_first) != 0
    house = HouseContext(
        hand_size=entry(at.RULE.hand_size) / 10,
        ace_points=ace_extra / 15,
        own_rummy=rummy * (entry(at.LAID_EARLIER) == 0),
        next_rummy=rummy * (entry(at.LAID_EARLIER + 1) == 0),
        must_discard=entry(at.RULE.must_discard) != 0,
        locked=meld_first & (entry(at.HAS_MELDED) == 0),
        next_locked=meld_first & (entry(at.HAS_MELDED + 1) == 0),
        turns_over=entry(at.RULE.restock) == TURN_OVER,
        ends_with_stock=entry(at.RULE.restock) == END,
        stock_is_known=top != 0,
    )
    tokens, context = v1_tokens(position), v1_context(position)
    present = (card != 0)[..., None]
    return concatenate([tokens, stack(facts) * present]), concatenate([context, *house])
