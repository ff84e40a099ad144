"""What the coach says during a game. It is shown only the mover's own view."""

from collections.abc import Sequence
from typing import NamedTuple

from rummy_agents.coach.aims import aim_of
from rummy_agents.coach.grades import FAULTS
from rummy_agents.coach.plans import plan, rest_of_turn
from rummy_app.table.guided.lessons import taught_move
from rummy_app.table.guided.rounds import is_guided
from rummy_app.table.knocking import chosen_move, picked_cards
from rummy_app.table.lineup import Lineup
from rummy_env import Game
from rummy_env.events import Cards


class Hint(NamedTuple):
    move: str
    reason: str | None = None
    aim: str | None = None
    """What the move is working toward."""
    lit: Cards = ()
    """The cards of the hand that the aim is about."""

    @property
    def cards(self) -> Cards:
        return picked_cards(self.move)


class Remark(NamedTuple):
    move: str
    best: str
    cost: float
    grade: str
    reason: str


def hint(lineup: Lineup, game: Game, names: Sequence[str]) -> Hint:
    """The first move of the coach's plan, so that following a hint is never a fault."""
    assert game.to_move is not None
    if is_guided(game):
        return Hint(taught_move(game))
    if coach := lineup.coach_for(game.rules, game.num_players):
        turn, reason = plan(coach, game, names)
    else:
        turn, reason = rest_of_turn(game, lambda trial: bare_hint(lineup, trial).move), None
    return Hint(turn[0], reason, *aim_of(game.view(game.to_move), turn))


def bare_hint(lineup: Lineup, game: Game) -> Hint:
    return Hint(chosen_move(game, lineup.adviser.choose))


def remark(
    lineup: Lineup, before: Game, actions: Sequence[int], names: Sequence[str]
) -> Remark | None:
    """On the costliest of one seat's moves from `before`, if that was a fault."""
    if is_guided(before):  # the coach would call some of its lessons faults
        return None
    coach, game, faults = lineup.coach_for(before.rules, before.num_players), before.copy(), []
    # Under knocking, a player's move is several actions only if it is a knock, judged as a whole.
    moves = [actions] if actions and game.rules.knocking else [[action] for action in actions]
    for move in moves:
        if coach is None or game.to_move is None:
            break
        judgement = coach.judge(game.view(game.to_move), names)
        verdict = judgement.of_actions(move)
        if verdict.grade in FAULTS:
            faults.append(Remark(best=judgement.best, **vars(verdict)))
        for action in move:
            game.step(action)
    return max(faults, key=lambda fault: fault.cost, default=None)
