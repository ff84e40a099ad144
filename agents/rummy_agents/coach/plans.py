"""Hints that agree with each other.

The bot chooses each move afresh, so it may take a card and then like it least. A hint therefore
plays the turn ahead. That shows nothing hidden, since it stops at a draw from the stock.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rummy_agents.coach.grades import FAULTS
from rummy_agents.coach.judgement import Judgement
from rummy_agents.coach.review import Coach
from rummy_agents.coach.wording import face
from rummy_env import Game, View, action_id

TAKE, _DRAW = "draw discard", "draw stock"


class Plan(NamedTuple):
    turn: list[str]
    """The hinted move, and those that the next hints will give."""
    reason: str


def plan(coach: Coach, game: Game, names: Sequence[str]) -> Plan:
    """The coach's turn for the mover. No move of it is a fault."""
    view = _movers_view(game)
    judgement = coach.judge(view, names)

    def choose(trial: Game) -> str:
        ahead = _movers_view(trial)
        return _keeping_the_taken_card(coach.judge(ahead), ahead)

    turn = rest_of_turn(game, choose)
    if turn[0] != TAKE:
        is_best = turn[0] == judgement.best
        reason = judgement.of(turn[0]).reason if is_best else judgement._for(action_id(turn[0]))
        return Plan(turn, _with_second_thoughts(view, turn[0], reason))
    top, discard, last = view.discard_pile[-1], discard_of(turn), _view_after(game, turn[:-1])
    goes_out = discard is None or len(last.hand) == 1
    if discard != top:
        reason, wait = judgement.of(TAKE).reason, ", and knock later" if last.knocks else ""
        if discard and not goes_out:
            reason += f" Then discard {face(discard)}{wait}."
        return Plan(turn, reason)
    if other := _next_best(judgement):
        return Plan([other], f"If you took {face(top)}, it would only go straight back.")
    if goes_out:
        why = "the rest of your hand goes down without it"
    else:
        why = "the pile gets no new card, which the bot rates above a draw from the stock"
    return Plan(turn, f"Take {face(top)} and put it straight back: {why}.")


def rest_of_turn(game: Game, choose: Callable[[Game], str]) -> list[str]:
    """The mover's moves up to the end of its turn, or up to a draw from the stock."""
    trial, turn = game.copy(), []
    while trial.to_move == game.to_move and len(trial.rounds) == len(game.rounds):
        turn.append(choose(trial))
        if turn[-1] == _DRAW:
            break
        trial.step(turn[-1])
    return turn


def discard_of(turn: Sequence[str]) -> str | None:
    """The card that ends the turn, unless a knock does."""
    verb, _, card = turn[-1].partition(" ")
    return card if verb == "discard" else None


def _keeping_the_taken_card(judgement: Judgement, view: View) -> str:
    """The best move, unless it puts back the card just taken and another will do."""
    if judgement.best != f"discard {view.taken}":
        return judgement.best
    other = _next_best(judgement)
    return other if other and other not in view.knocks else judgement.best


def _next_best(judgement: Judgement) -> str | None:
    return next((other.move for other in judgement.moves[1:] if other.grade not in FAULTS), None)


def _view_after(game: Game, moves: Sequence[str]) -> View:
    trial = game.copy()
    for move in moves:
        trial.step(move)
    return _movers_view(trial)


def _with_second_thoughts(view: View, move: str, reason: str) -> str:
    """A hint to discard a card that the player chose to take says that it knows."""
    card = discard_of([move])
    if card is None or len(view.hand) == 1:
        return reason
    if card == view.taken:
        return f"Put back the card that you took. {reason}"
    draws = [event for event in view.history if event.seat == view.seat and event.kind == "draw"]
    if len(draws) > 1 and draws[-2].move == TAKE and card in draws[-2].cards:
        return f"You took {face(card)} last turn, but now it is the one to let go. {reason}"
    return reason


def _movers_view(game: Game) -> View:
    assert game.to_move is not None
    return game.view(game.to_move)
