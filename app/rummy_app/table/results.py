"""A finished round, as both tables tell it. Every figure is the engine's."""

from typing import NamedTuple

from rummy_env import RoundResult, View


class Earnings(NamedTuple):
    """Where one seat's points in a round came from."""

    melds: int
    layoffs: int
    bonus: int
    hands: int
    """The other hands, before `multiplier`."""
    multiplier: int


def earnings(result: RoundResult, seat: int) -> Earnings:
    laid = result.meld_points[seat], result.layoff_points[seat]
    if seat != result.went_out:
        return Earnings(*laid, bonus=0, hands=0, multiplier=1)
    return Earnings(*laid, result.out_bonus, sum(result.hand_values), result.multiplier)


def why_nobody_went_out(closing: View) -> str | None:
    """`closing` is the view as the round ended."""
    assert closing.last_round is not None
    ran_out = closing.rules.restock == "end" and not closing.stock_size
    causes = {
        "stalemate": "The stock ran out" if ran_out else "Stalemate: no card can be played",
        "turn_limit": "The round reached its limit of turns",
        "forfeit": "The game was given up",
    }
    cause = causes.get(closing.last_round.ending)
    return cause and f"{cause}, so no hand is counted."
