"""The public analysis under knocking: its sensible moves, and version 2's columns for deadwood."""

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.knock_options import write_knock_options
from rummy_agents.analysis.knocking import barred_in, best_knock, plays_knocking, unmelded_cards
from rummy_agents.analysis.options import MAX_TOKENS, SLOTS
from rummy_agents.features.v1 import analysis as v1
from rummy_agents.features.v1.analysis import PATIENCE, Analysis, own_position, write_sensible
from rummy_agents.features.v1.analysis_layout import LIMIT
from rummy_agents.features.v3.deadwood import write_deadwood_facts, write_knock_context
from rummy_agents.features.v3.layout import DEADWOOD_SCALE, DeadwoodFacts, KnockContext
from rummy_env import OBSERVATION_SIZE
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.backends.devices import backend_of
from rummy_env.engine.bits import CARDS, lowest_card
from rummy_env.engine.instructions import clear, popcount
from rummy_env.engine.jit import per_game

WITH_DEADWOOD = 2  # the analysis's version that has these columns
DEADWOOD_CARD_COLUMNS: tuple[str, ...] = DeadwoodFacts._fields
"""The columns that version 2 of the analysis puts after `CARD_COLUMNS`."""
DEADWOOD_SUMMARY_COLUMNS: tuple[str, ...] = KnockContext._fields
"""The columns that version 2 of the analysis puts after `SUMMARY_COLUMNS`."""
_SCALES = tuple(DEADWOOD_SCALE)


def analysis_of(observations: Array, masks: Array, version: int = 1) -> Analysis:
    """The analysis of checked, contiguous int8 rows."""
    count, backend = len(observations), backend_of(observations)
    analysis = v1.analysis_of(observations, masks)
    if observations.shape[1] > OBSERVATION_SIZE:  # rummy-v0 has no knocking
        options = backend.full((count, MAX_TOKENS, SLOTS), NO_MOVE, "int16")
        backend.run(fold_knocks, observations, masks, options, analysis.action_mask)
    if version < WITH_DEADWOOD:
        return analysis
    facts = backend.zeros((count, MAX_TOKENS, len(DEADWOOD_CARD_COLUMNS)), "int8")
    cards = backend.zeros((count, CARDS, len(DEADWOOD_CARD_COLUMNS)), "float32")
    summary = backend.zeros((count, len(DEADWOOD_SUMMARY_COLUMNS)), "float32")
    backend.run(write_deadwood_analysis, observations, facts, cards, summary)
    return Analysis(
        backend.xp.concatenate([analysis.cards, cards.clip(-LIMIT, LIMIT)], axis=-1),
        backend.xp.concatenate([analysis.summary, summary.clip(-LIMIT, LIMIT)], axis=-1),
        analysis.action_mask,
    )


@per_game
def fold_knocks(row: Row, mask: Row, options: Array, sensible: Row) -> None:
    """Under knocking, write the sensible moves anew. `options` starts as NO_MOVE."""
    position = own_position(row)
    cards = position.hand | position.top if position.drawing else position.hand
    if not plays_knocking(row) or popcount(cards) > MAX_TOKENS:
        return
    best, limit = best_knock(position, barred_in(row, position)), row[at.RULE.knock_limit]
    unmelded = unmelded_cards(cards, position.table, position.ace_points)
    count = write_knock_options(position, mask, best, limit, unmelded, 0, PATIENCE, options)
    clear(sensible)
    write_sensible(mask, options, count, sensible)


@per_game
def write_deadwood_analysis(row: Row, facts: Array, cards: Array, summary: Array) -> None:
    """Fill arrays that start as zeros. `facts` is room to work in."""
    position = own_position(row)
    hand = position.hand | position.top if position.drawing else position.hand
    if not plays_knocking(row) or not 0 < popcount(hand) <= MAX_TOKENS:
        return
    least = best_knock(position, barred_in(row, position)).deadwood
    write_deadwood_facts(row, position, hand, least, facts, 0)
    write_knock_context(row, position, least, summary, 0)
    for token in range(popcount(hand)):
        for column in range(len(_SCALES)):
            cards[lowest_card(hand), column] = facts[token, column] / _SCALES[column]
        hand &= hand - 1
