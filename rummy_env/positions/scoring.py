"""Whether a view's scores and its last round can be true."""

import dataclasses
from typing import Any

from rummy_env._support.checks import brief
from rummy_env.boundary.knocks import as_attributes, knock_result, table_with
from rummy_env.boundary.refusals import too_much_deadwood
from rummy_env.boundary.states import new_states
from rummy_env.engine.knock import score_deadwood
from rummy_env.engine.scoring import going_out_points, move_points
from rummy_env.errors import RummyError
from rummy_env.events import ENDINGS, RoundResult
from rummy_env.notation.cards import bitboard, hand_value
from rummy_env.notation.moves import action_id
from rummy_env.positions.knocking import ONLY_IN_A_KNOCK
from rummy_env.positions.position import Position, check_no_card_twice
from rummy_env.rules import Rules


def opening_scores(claims: dict[str, Any], start: Position, mover: int) -> list[int]:
    """The scores where the history begins, with `start` on the table."""
    rules, last = start.rules, claims.get("last_round")
    seats = range(len(start.hand_sizes))
    if last and claims["phase"] == "over":
        scores = [last.scores[seat] - last.points[seat] for seat in seats]
        last = None
    elif "scores" in claims:
        scores = list(claims["scores"])
        for event in claims["history"]:
            if event.kind in ("meld", "layoff"):
                scores[event.seat] -= move_points(rules, action_id(event.move))
    else:
        scores = list(last.scores) if last else [0 for _ in seats]

    each = max(rules.meld_points, rules.layoff_points)
    least_at_deal = [scores[seat] - each * start.laid_down(seat, mover) for seat in seats]
    for seat in seats:
        at_deal = last.scores[seat] if last else 0
        if scores[seat] < at_deal:
            raise RummyError(f"seat {seat} has fewer points than it has earned")
        if least_at_deal[seat] > at_deal and (last or not rules.target_score):
            raise RummyError(f"seat {seat} has more points than it can have earned")
        rivals = [score for other, score in enumerate(scores) if other != seat]
        if 0 < rules.target_score <= least_at_deal[seat] > max(rivals):
            raise RummyError(f"seat {seat} had reached the target, so the game would be over")
    return scores


def check_earlier_round(result: RoundResult, rules: Rules) -> None:
    """Check the result of a round that the game went on from."""
    if not rules.target_score or result.ending == "forfeit":
        raise RummyError("the game would have ended with it")
    hands = [(f"seat {seat}'s hand", hand) for seat, hand in enumerate(result.hands)]
    check_no_card_twice([*hands, *(("the melds", meld) for meld in result.melds)])
    table = Position(rules, [len(hand) for hand in result.hands], [*result.melds], [])
    table.check_counts("over")
    if rules.knocking:
        _check_round_with_knocking(result, table)
        return
    if result.knock:
        raise RummyError("these rules have no knocking")
    out = result.ending == "out"
    empty = [seat for seat, hand in enumerate(result.hands) if not hand]
    if empty != [result.went_out] * out or (result.went_out is not None) != out:
        raise RummyError("ending, went_out and the hands disagree on who went out")
    values = tuple(hand_value(hand, rules.ace_points) for hand in result.hands)
    for_going_out = going_out_points(rules, sum(values), result.multiplier)
    points = tuple(
        result.meld_points[seat] + result.layoff_points[seat] + for_going_out * (seat in empty)
        for seat in range(len(values))
    )
    stated = result.hand_values, result.out_bonus, result.points
    multipliers = (1, rules.rummy_multiplier) if out else (1,)
    if stated != (values, rules.out_bonus * out, points) or result.multiplier not in multipliers:
        raise RummyError("its points do not add up")


def _check_round_with_knocking(result: RoundResult, table: Position) -> None:
    """Have the engine score the hands and melds, and hold the result to that."""
    rules, knocker = table.rules, result.went_out
    laid = [seat for seat, size in enumerate(table.hand_sizes) if size != table.dealt]
    knockers = [] if knocker is None else [knocker]
    if laid != knockers or not (result.ending == "out") == bool(knockers) == bool(result.melds):
        raise RummyError(f"{ONLY_IN_A_KNOCK}: ending, went_out and the hands disagree on one")

    state = new_states(1, rules, len(result.hands))[0]
    state["hands"][:2] = [bitboard(hand) for hand in result.hands]
    state["sets"], state["run_lows"], state["run_highs"] = table_with(result.melds, rules)[:3]
    state["to_move"], state["ending"] = knocker or 0, ENDINGS.index(result.ending)
    score_deadwood(game := as_attributes(state))
    state["hand_values"], state["bonus"] = game.hand_values, game.bonus
    if knocker is not None and game.hand_values[knocker] > rules.knock_limit:
        cause = too_much_deadwood(game.hand_values[knocker], rules.knock_limit)
        raise RummyError(f"seat {knocker} cannot have knocked: {cause}")

    earned = zip(result.meld_points, result.layoff_points, game.round_scores, strict=False)
    facts = {
        "hand_values": tuple(game.hand_values[:2]),
        "out_bonus": game.bonus,
        "points": tuple(map(sum, earned)),
        "multiplier": 1,
        "knock": None if knocker is None else knock_result(state),
    }
    for name, fact in facts.items():
        check_same(name, getattr(result, name), fact, "its hands and melds give")


def check_same(name: str, claim: object, fact: object, source: str) -> None:
    """Refuse a claim that is not the fact, naming the very field in which they differ."""
    if claim == fact:
        return
    if dataclasses.is_dataclass(claim) and type(claim) is type(fact):
        for key, value in vars(fact).items():
            check_same(f"{name}'s {key}", getattr(claim, key), value, source)
    raise RummyError(f"{name} is {brief(claim)}, but {source} {brief(fact)}")
