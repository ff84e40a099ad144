"""The words that the text and the picture share."""

from collections.abc import Sequence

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
        return f"{names[view.to_move]} to {view.phase}"
    if view.winner is not None:
        return f"{names[view.winner]} wins"
    ending = view.last_round.ending if view.last_round else ""
    if view.rules.target_score and ending != "forfeit":
        return "No winner: the round limit was reached"
    return f"No winner: {_NOBODY_OUT[ending]}"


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
        return f"round {last.round}: {_NOBODY_OUT[last.ending]}"
    return f"round {last.round}: {names[last.went_out]} went out, +{last.points[last.went_out]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
