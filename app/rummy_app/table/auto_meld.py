"""Finding the best way to lay a hand down, by trying moves on copies of the game."""

from typing import NamedTuple

from rummy_env import MOVES, Game
from rummy_env.engine.scoring import move_points
from rummy_env.notation.cards import hand_value


class _Plan(NamedTuple):
    """Plans compare by these fields, in order."""

    cards: int = 0
    points: int = 0
    value_shed: int = 0
    """What the cards would have cost in the hand."""
    brevity: int = 0
    actions: tuple[int, ...] = ()


def best_lay_down(game: Game) -> tuple[int, ...]:
    """The mover's melds and lay-offs that put down the most cards, and then score the most."""
    if game.to_move is None:
        return ()
    seat, rounds = game.to_move, len(game.rounds)
    plans: dict[object, _Plan] = {}

    def search(position: Game) -> _Plan:
        if len(position.rounds) > rounds:
            return _Plan()
        options = tuple(a for a in position.legal_actions() if MOVES[a].verb in ("meld", "layoff"))
        # A meld that takes none of these cards now never will, so the table is not in the key.
        key = position.hands[seat], options
        if key not in plans:
            plans[key] = max((starting_with(a, position) for a in options), default=_Plan())
        return plans[key]

    def starting_with(action: int, position: Game) -> _Plan:
        after, move = position.copy(), MOVES[action]
        after.step(action)
        rest = search(after)
        return _Plan(
            cards=rest.cards + len(move.cards),
            points=rest.points + move_points(game.rules, action),
            value_shed=rest.value_shed + hand_value(move.cards, game.rules.ace_points),
            brevity=rest.brevity - 1,
            actions=(action, *rest.actions),
        )

    return search(game).actions
