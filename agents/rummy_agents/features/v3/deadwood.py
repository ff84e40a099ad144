"""The features that knocking adds, for each card and for the position."""

from rummy_agents.analysis.info_state import InfoState, recent_cards
from rummy_agents.analysis.knocking import layoffs_on, prospect
from rummy_agents.features.v1.tokens import one_draw_from_a_meld, out_of_stock
from rummy_agents.features.v2.layout import MOST_POINTS
from rummy_agents.features.v3.layout import (
    QUARTERS,
    DeadwoodFacts,
    KnockContext,
)
from rummy_env._support.arrays import Array, Row
from rummy_env.engine import layout as at
from rummy_env.engine.bits import CARDS
from rummy_env.engine.deadwood import arrange
from rummy_env.engine.encode import read_wide
from rummy_env.engine.instructions import popcount, scratch
from rummy_env.engine.jit import inner
from rummy_env.engine.melds import cleared
from rummy_env.engine.scoring import hand_points

_MEAN_ABOVE_BEST = DeadwoodFacts._fields.index("mean_above_best")


@inner
def write_deadwood_facts(
    row: Row, position: InfoState, cards: int, least: int, tokens: Array, first: int
) -> None:
    """Write each card's `DeadwoodFacts` from the column `first` on."""
    table, ace_points, limit = position.table, position.ace_points, row[at.RULE.knock_limit]
    live = position.unseen & ~out_of_stock(row, position)
    means, best_mean, remaining = scratch(), 1 << 14, cards
    for index in range(popcount(cards)):
        card = remaining & -remaining
        remaining ^= card
        melds = arrange(cards ^ card, table, ace_points)
        after = prospect(cards ^ card, table, ace_points, limit, live)
        saved = QUARTERS * after.total_saved // max(popcount(live), 1)
        means[index] = QUARTERS * after.deadwood - saved
        best_mean = min(best_mean, means[index])
        layoffs = layoffs_on(melds, table.ace_high)
        stranded = melds.unmelded & ~one_draw_from_a_meld(melds.unmelded, live, table.ace_high)
        facts = DeadwoodFacts(
            deadwood=after.deadwood,
            deadwood_up_to_12=min(after.deadwood, 12),
            above_best=max(after.deadwood - least, 0),
            can_knock=int(after.deadwood <= limit),
            unmelded_cards=popcount(melds.unmelded),
            mean_saved=saved,
            mean_above_best=0,  # known once every token is done
            knocking=popcount(after.knocking),
            ginning=popcount(after.ginning),
            stranded=hand_points(stranded, ace_points),
            open_to_layoffs=popcount(layoffs & (position.unseen | position.shown)),
            known_layoffs=hand_points(layoffs & position.shown, ace_points),
        )
        for column, fact in enumerate(facts):
            tokens[index, first + column] = min(fact, MOST_POINTS)
    for index in range(popcount(cards)):
        tokens[index, first + _MEAN_ABOVE_BEST] = min(means[index] - best_mean, MOST_POINTS)


@inner
def write_knock_context(
    row: Row, position: InfoState, least: int, context: Array, first: int
) -> None:
    table, ace_points, limit = position.table, position.ace_points, row[at.RULE.knock_limit]
    taking_saves = stock_saves = 0.0
    if position.drawing:
        live = position.unseen & ~out_of_stock(row, position)
        blind = prospect(position.hand, table, ace_points, limit, live)
        taking_saves = float(blind.deadwood - least)
        stock_saves = blind.total_saved / max(popcount(live), 1)
    to_wall = row[at.STOCK_SIZE] - row[at.RULE.wall]
    after_this_draw = to_wall - 1 if position.drawing else to_wall
    # An age is 1 + the turns since, and the other seat has every second turn.
    last, recent = (
        recent_cards(row, at.DISCARDED + CARDS, 2),
        recent_cards(row, at.DISCARDED + CARDS, 6),
    )
    knock = KnockContext(
        knocking=1.0,
        knock_limit=limit / 10,
        gin_bonus=min(read_wide(row, at.OUT_BONUS), 100) / 25,
        undercut_bonus=row[at.RULE.undercut_bonus] / 25,
        first_turn=1.0 * (read_wide(row, at.TURN) == 1),
        to_wall=to_wall / 16,
        last_draw=1.0 * (after_this_draw < 2),
        draw_but_one=1.0 * (after_this_draw < 4),
        draw_but_two=1.0 * (after_this_draw < 6),
        best_deadwood=min(least, 100) / 20,
        best_up_to_12=min(least, 12) / 4,
        can_knock=1.0 * (least <= limit),
        taking_saves=max(taking_saves, -20.0) / 8,
        stock_saves=stock_saves / 4,
        unseen_points=_mean_points(position.unseen, ace_points) - 6,
        other_deadwood=arrange(position.shown, cleared(table), ace_points).deadwood / 15,
        other_last_discard=_mean_points(last, ace_points) / 5,
        other_recent_discards=_mean_points(recent, ace_points) / 5,
        lead=min(max(read_wide(row, at.SCORES) - read_wide(row, at.SCORES + 2), -150), 150) / 50,
    )
    for column, value in enumerate(knock):
        context[first + column] = value


@inner
def _mean_points(cards: int, ace_points: int) -> float:
    return hand_points(cards, ace_points) / max(popcount(cards), 1)
