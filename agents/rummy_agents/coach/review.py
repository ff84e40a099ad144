"""Where a seat lost its game, decision by decision."""

import dataclasses
import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rummy_agents.bots.learned.goals import goal_of
from rummy_agents.bots.loading import DIFFICULTIES, BotLike, bot_label, read_bot_file
from rummy_agents.coach.appraisal import Appraisal, appraise
from rummy_agents.coach.judgement import Judgement
from rummy_agents.coach.knock_judgement import KnockJudgement
from rummy_env import Game, Record, Rules, RummyError, View
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief, whole_number
from rummy_env.engine.state import STATE
from rummy_env.positions.rebuild import rebuild
from rummy_env.rendering.arguments import by_seat

REVIEW_FORMAT = 1

RecordLike: TypeAlias = Game | Record | str | os.PathLike[str]


@dataclass(frozen=True)
class ReviewedMove:
    """One decision: what was played, what was best, and the difference."""

    step: int
    """The move's place in the record: `record.game_at(step)` is the game before it."""
    round: int
    turn: int
    move: str
    best: str
    cost: float
    """The share of a game won that the move gave up, beside the best."""
    chance: float
    """The seat's chance of winning the game before the move, with best play."""
    grade: str
    reason: str
    played_by: str | None = None
    """Whoever made it in place of the seat's player."""


@dataclass(frozen=True)
class Review:
    """A seat's decisions in one game, as a bot judges them."""

    bot: str
    seat: int
    name: str
    goal: str
    """What was to be won: the `round`, or the `match` where the rules set a target."""
    moves: tuple[ReviewedMove, ...]
    """One for each of the seat's decisions, in order. A whole knock is one."""

    @property
    def total_cost(self) -> float:
        """Of the moves that the seat's own player made. A sum, so it can pass 1."""
        return round(sum((move.cost for move in self.moves if not move.played_by), 0.0), 4)

    def to_dict(self) -> dict[str, Any]:
        """JSON values, as `rummy review --json` prints them."""
        moves = [dataclasses.asdict(move) for move in self.moves]
        return {
            "format": REVIEW_FORMAT,
            **vars(self),
            "moves": moves,
            "total_cost": self.total_cost,
        }


def review(game: RecordLike, seat: int = 0, bot: BotLike = "expert") -> Review:
    """Judge each of a seat's decisions in a game.

    Args:
        game: A `Game`, a `Record` or a record's path.
        seat: Whose decisions to judge. The record must name all of its cards.
        bot: A learned bot that has learned what moves cost.
    """
    coach = _shipped_coach(bot) if isinstance(bot, str) and bot in DIFFICULTIES else Coach(bot)
    return coach.review(game, seat)


class Coach:
    """A bot with learned costs, loaded once. It judges only from what the seat knows.

    It keeps nothing between calls, so threads may share one.

    Args:
        bot: A learned bot: a shipped one's name, a bot file, a run folder or a `LearnedBot`.
    """

    def __init__(self, bot: BotLike = "expert") -> None:
        self._name, self._file = bot_label(bot), read_bot_file(bot)

    def can_judge(self, rules: Rules, num_players: int) -> bool:
        """Whether the network that plays under `rules` with `num_players` has learned its costs."""
        return self._file.network_for(rules, num_players).costs is not None

    def judge(
        self, view: View | Mapping[str, Any], names: Sequence[str] | None = None
    ) -> Judgement:
        """Give every legal move of one decision a cost, a grade and a reason.

        Args:
            view: The view of the seat to move, as a `View` or as JSON values.
            names: By seat, what the reasons call the players.
        """
        view = movers_view(view)
        states, following = rebuild(view).game._records, (view.seat + 1) % view.num_players
        appraisal = self._appraise(states, view.rules, view.buried)
        name = "The next player" if names is None else by_seat("names", names, view)[following]
        return _judgement(appraisal, 0, view.rules, str(name))

    def review(self, game: RecordLike, seat: int = 0) -> Review:
        """Judge each of a seat's decisions in a game.

        Args:
            game: A `Game`, a `Record` or a record's path.
            seat: Whose decisions to judge. The record must name all of its cards.
        """
        record = _record_of(game)
        rules, names = record.rules, record.names
        seat = whole_number("seat", seat, 0, len(names) - 1)
        if seat in record.hidden_seats:
            raise RummyError(f"the record does not name all of {names[seat]}'s cards")
        decisions = _decisions(record, seat)
        moves = []
        if decisions:
            # Without the dtype, concatenating would drop the states' padding.
            states = np.concatenate([each.states for each in decisions], dtype=STATE)
            appraisal, next_name = self._appraise(states, rules), names[(seat + 1) % len(names)]
            for row, decision in enumerate(decisions):
                moves.append(_reviewed(_judgement(appraisal, row, rules, next_name), decision))
        return Review(self._name, seat, names[seat], goal_of(rules), tuple(moves))

    def _appraise(self, states: Array, rules: Rules, buried: int = 0) -> Appraisal:
        num_players = int(states["num_players"][0])
        if not self.can_judge(rules, num_players):
            game = "Gin" if rules.knocking else f"{num_players} players"
            raise RummyError(
                f"{self._name} has not learned what moves cost in a {goal_of(rules)} of {game}: "
                "ask expert, or teach it with `rummy learn-costs`"
            )
        return appraise(self._file, states, rules, buried)


def movers_view(given: Any) -> View:
    """A checked view, which must be that of the seat to move."""
    view = View.from_dict(given)
    if view.to_move is None:
        raise RummyError("the game is over, so there is no move to advise")
    if view.to_move != view.seat:
        raise RummyError(f"seat {view.to_move} is to move, but this is seat {view.seat}'s view")
    return view


_shipped_coach = functools.cache(Coach)


def _record_of(game: object) -> Record:
    if isinstance(game, Record):
        return game
    if isinstance(game, Game):
        return Record(game)
    if isinstance(game, str | os.PathLike):
        return Record.load(game)
    raise RummyError(f"expected a Game, a Record or a record's path, not {brief(game)}")


class _Decision(NamedTuple):
    step: int
    states: Array
    """The engine's one state before it."""
    actions: list[int]
    """Several for a knock."""
    played_by: str | None


def _decisions(record: Record, seat: int) -> list[_Decision]:
    decisions: list[_Decision] = []
    for step, (action, before) in enumerate(zip(record.actions, record.games(), strict=False)):
        if before.to_move != seat:
            continue
        if record.rules.knocking and (before._state["sets"] | before._state["runs"]):
            decisions[-1].actions.append(action)
        else:
            decisions.append(_Decision(step, before._records, [action], record.played_by[step]))
    return decisions


def _judgement(appraisal: Appraisal, row: int, rules: Rules, next_name: str) -> Judgement:
    return (KnockJudgement if rules.knocking else Judgement)(appraisal, row, rules, next_name)


def _reviewed(judgement: Judgement, decision: _Decision) -> ReviewedMove:
    played, state = judgement.of_actions(decision.actions), decision.states[0]
    return ReviewedMove(
        step=decision.step,
        round=int(state["round"]),
        turn=int(state["turn"]),
        move=played.move,
        best=judgement.best,
        cost=played.cost,
        chance=judgement.chance,
        grade=played.grade,
        reason=played.reason,
        played_by=decision.played_by,
    )
