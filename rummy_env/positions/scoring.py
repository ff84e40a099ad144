"""Whether a view's scores and its last round can be true."""

from typing import Any

from rummy_env.engine.scoring import going_out_points, move_points
from rummy_env.errors import RummyError
from rummy_env.events import RoundResult
from rummy_env.notation.cards import hand_value
from rummy_env.notation.moves import action_id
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
    Position(rules, [len(hand) for hand in result.hands], [*result.melds], []).check_counts("over")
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
