"""A finished round, as both tables tell it. Every figure is the engine's."""

from typing import NamedTuple

from rummy_app.table.knocking import arranged
from rummy_env import Melding, RoundResult, Rules, View
from rummy_env.rendering.rulebook import is_at_the_wall, last_cards


class Earnings(NamedTuple):
    """Where one seat's points in a round came from."""

    melds: int
    layoffs: int
    bonus: int
    hands: int
    """The other hands, before `multiplier`; after a knock, the difference in deadwood."""
    multiplier: int


def earnings(result: RoundResult, seat: int) -> Earnings:
    laid = result.meld_points[seat], result.layoff_points[seat]
    if seat != (result.knock.scorer if result.knock else result.went_out):
        return Earnings(*laid, bonus=0, hands=0, multiplier=1)
    if result.knock:
        difference = result.hand_values[1 - seat] - result.hand_values[seat]
        return Earnings(*laid, result.knock.bonus, difference, multiplier=1)
    return Earnings(*laid, result.out_bonus, sum(result.hand_values), result.multiplier)


def shown_hands(result: RoundResult, rules: Rules) -> list[Melding]:
    """By seat, the hands of a round with knocking: as they were counted, if anyone knocked."""
    if (knock := result.knock) is None:
        return [arranged(hand, rules) for hand in result.hands]
    return [
        Melding(result.melds, (), hand, deadwood)
        if seat == result.went_out
        else Melding(knock.melds, knock.layoffs, knock.unmelded, deadwood)
        for seat, (hand, deadwood) in enumerate(zip(result.hands, result.hand_values, strict=True))
    ]


def knock_sum(result: RoundResult) -> str | None:
    """How a knock's points add up, such as `deadwood 23 - 5 = 18`."""
    if (knock := result.knock) is None:
        return None
    earned = earnings(result, knock.scorer)
    own, other = result.hand_values[knock.scorer], result.hand_values[1 - knock.scorer]
    terms = [f"deadwood {other}" if knock.kind == "gin" else f"deadwood {other} - {own}"]
    if earned.bonus:
        terms.append(f"bonus {earned.bonus}")
    if laid := earned.melds + earned.layoffs:
        terms.append(f"melds {laid}")
    return f"{' + '.join(terms)} = {result.points[knock.scorer]}"


def why_nobody_went_out(closing: View) -> str | None:
    """`closing` is the view as the round ended."""
    assert closing.last_round is not None
    wall = closing.rules.wall
    at_the_end = f"The stock is down to {last_cards(wall)}" if wall else "The stock ran out"
    causes = {
        "stalemate": at_the_end if is_at_the_wall(closing) else "Stalemate: no card can be played",
        "turn_limit": "The round reached its limit of turns",
        "forfeit": "The game was given up",
    }
    cause = causes.get(closing.last_round.ending)
    return cause and f"{cause}, so no hand is counted."
