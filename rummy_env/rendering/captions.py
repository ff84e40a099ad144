"""The words that the text and the picture share."""

from collections.abc import Sequence

from rummy_env.boundary.knocks import Melding, best_melds
from rummy_env.events import Cards, RoundResult
from rummy_env.notation.knocks import GIN
from rummy_env.view import View

_NOBODY_OUT = {
    "stalemate": "stalemate",
    "turn_limit": "the turn limit was reached",
    "forfeit": "the game was forfeited",
}


def agent_names(num_players: int) -> list[str]:
    return [f"player_{seat}" for seat in range(num_players)]


def heading(view: View) -> str:
    name, target = view.rules.name.capitalize(), view.rules.target_score
    match = f" to {target:,}, round {view.round}" if target else ""
    return f"{name} rules{match}, turn {view.turn}"


def status(view: View, names: Sequence[str]) -> str:
    """Whose move it is, or how the game ended."""
    if view.to_move is not None:
        return f"{names[view.to_move]} to {_task(view)}"
    if view.winner is not None:
        return f"{names[view.winner]} wins"
    ending = view.last_round.ending if view.last_round else ""
    if view.rules.target_score and ending != "forfeit":
        return "No winner: the round limit was reached"
    return f"No winner: {_nobody_out(view, ending)}"


def _task(view: View) -> str:
    if view.is_offered:
        return "take or pass"
    return "finish the knock" if view.rules.knocking and view.melds else view.phase


def _nobody_out(view: View, ending: str) -> str:
    at_the_wall = ending == "stalemate" and view.rules.knocking and view.rules.wall
    return "void at the wall" if at_the_wall else _NOBODY_OUT[ending]


def last_move(view: View, names: Sequence[str]) -> str:
    """The round's latest move, or before the first, how the round before ended."""
    for event in reversed(view.history):
        if event.seat is not None:
            taken = f" ({event.cards[0]})" if event.move == "draw discard" else ""
            return f"{names[event.seat]}: {event.move}{taken}"
    last = view.last_round
    if last is None or view.to_move is None:
        return ""
    if last.went_out is None:
        return f"round {last.round}: {_nobody_out(view, last.ending)}"
    if knock := last.knock:
        how = {GIN: "went gin", "undercut": "undercut"}.get(knock.kind, "knocked")
        return f"round {last.round}: {names[knock.scorer]} {how}, +{last.points[knock.scorer]}"
    return f"round {last.round}: {names[last.went_out]} went out, +{last.points[last.went_out]}"


def arranged(view: View, hand: Cards | None) -> Melding | None:
    """A face-up hand in its best melds, where melds are kept in hand and no knock has begun."""
    return best_melds(hand, view.rules) if hand and view.rules.knocking and not view.melds else None


def out_of_cards(view: View) -> str:
    return GIN if view.rules.knocking else "out"


def latest_knock(view: View) -> RoundResult | None:
    """The round that has just ended in a knock, until the next one's first move."""
    last = view.last_round
    return last if last and last.knock and (view.to_move is None or not view.history) else None


def knock_account(result: RoundResult, names: Sequence[str]) -> dict[str, str]:
    """Both hands of a knock and its sum, each under a label."""
    knock, knocker = result.knock, result.went_out
    assert knock is not None
    assert knocker is not None
    own, theirs = result.hand_values[knocker], result.hand_values[1 - knocker]
    layoffs = [f"lays off {' '.join(knock.layoffs)}"] if knock.layoffs else []
    knocking = [bracketed(result.melds, result.hands[knocker]), f"deadwood {own}"]
    defence = [bracketed(knock.melds, knock.unmelded), *layoffs, f"deadwood {theirs}"]
    sums = {
        GIN: f"{knock.bonus} for gin + {theirs}",
        "undercut": f"{knock.bonus} for the undercut + {own} - {theirs}",
    }
    total = f"{sums.get(knock.kind, f'{theirs} - {own}')} = {knock.bonus + abs(own - theirs)}"
    return {
        "Knock": f"{names[knocker]}: {', '.join(knocking)}",
        "Defence": f"{names[1 - knocker]}: {', '.join(filter(None, defence))}",
        "Points": f"{names[knock.scorer]}: {total}",
    }


def bracketed(melds: Sequence[Cards], others: Cards = ()) -> str:
    return " ".join([*(f"[{' '.join(meld)}]" for meld in melds), *others])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
