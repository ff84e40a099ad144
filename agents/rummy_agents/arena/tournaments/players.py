"""The three ways in which an entrant sits at a table: here, in Python's host, or as a program."""

import dataclasses
import os
import pickle
import random
import traceback
from typing import Any, Protocol

import numpy as np

from rummy_agents.arena.tournaments.entrants import Entrant
from rummy_agents.arena.tournaments.hosting import Hosted
from rummy_agents.bots.loading import Factory, factory_of
from rummy_agents.bots.outside.process import Fault
from rummy_agents.bots.outside.program import ProgramBot, new_events
from rummy_agents.bots.protocol import reads_views
from rummy_env import Event, Game, MalformedMoveError, Observation, RummyError, View
from rummy_env.notation.moves import action_number


class Contestant(Protocol):
    """Plays one game at a time. It passes on only what its seat knows, and fails by a `Fault`."""

    def begin(self, game: Game, seat: int, seed: int) -> None: ...

    def move(self, game: Game, seat: int) -> str | int: ...

    def stop(self) -> str:
        """End its process, until the next `begin`. Returns the last that it printed."""


def contestant(entrant: Entrant, clock: float, loading: float) -> Contestant:
    if entrant.factory:
        return OurContestant(entrant.factory)
    if entrant.command:
        return _ProgramContestant(ProgramBot(entrant.command, clock=clock, loading=loading))
    assert entrant.pickled
    return _HostedContestant(entrant.pickled, clock, loading)


class OurContestant:
    def __init__(self, factory: Factory) -> None:
        self._factory = factory

    def begin(self, game: Game, seat: int, seed: int) -> None:
        self._bot: Any = self._factory(seed)

    def move(self, game: Game, seat: int) -> int:
        try:
            return int(self._bot.act(game.observe(seat)))
        except RummyError as error:  # such as a file with no network for these rules
            raise Fault("crash", str(error)) from error

    def stop(self) -> str:
        return ""


class _ProgramContestant:
    def __init__(self, program: ProgramBot) -> None:
        self._program = program

    def begin(self, game: Game, seat: int, seed: int) -> None:
        self._program.begin(game.view(seat), seed)

    def move(self, game: Game, seat: int) -> str | int:
        return self._program.move(game.view(seat))

    def stop(self) -> str:
        return self._program.stop()


class _HostedContestant:
    def __init__(self, pickled: bytes, clock: float, loading: float) -> None:
        self._pickled, self._clock, self._loading = pickled, clock, loading
        self._host: Hosted | None = None
        self._last: View | None = None

    def begin(self, game: Game, seat: int, seed: int) -> None:
        host = self._host = self._host or Hosted(_Guest(self._pickled), self._loading)
        self._call, self._last = host.call, None
        self._reads_views = host.call(self._loading, "begin", seed)

    def move(self, game: Game, seat: int) -> Any:
        if not self._reads_views:
            return self._call(self._clock, "act", game.observe(seat))
        view = game.view(seat)
        news, self._last = dataclasses.replace(view, history=new_events(view, self._last)), view
        return self._call(self._clock, "choose", news)

    def stop(self) -> str:
        host, self._host = self._host, None
        return host.stop() if host else ""


class _Guest:
    """The entrant's side of a `_HostedContestant`."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled
        self._factory: Factory | None = None

    def begin(self, seed: int) -> bool:
        """Each game gets a new bot, so that its play does not depend on which games came first."""
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - for bots that use numpy's global generator
        factory = self._factory
        if factory is None:
            given = pickle.loads(self._pickled)
            factory = factory_of(given)
            if isinstance(given, str | os.PathLike):  # an object may change, so is unpickled anew
                self._factory = factory
        try:
            self._bot: Any = factory(seed)
        except RummyError as error:  # its words say that a seed was passed, which few expect
            traceback.print_exception(error.__cause__ or error)
            raise Fault("crash", str(error)) from None
        if hasattr(self._bot, "reset"):
            self._bot.reset()
        self._round = 0
        self._history: tuple[Event, ...] = ()
        return reads_views(self._bot)

    def act(self, observation: Observation) -> int:
        return _number(self._bot.act(observation))

    def choose(self, news: View) -> str | int:
        earlier = self._history if news.round == self._round else ()
        self._round, self._history = news.round, earlier + news.history
        move = self._bot.choose(dataclasses.replace(news, history=self._history))
        if move is None:
            raise Fault("unreadable", "choose returned None, and not a move such as 'draw stock'")
        return move if isinstance(move, str) else _number(move)


def _number(move: object) -> int:
    try:
        return action_number(move)
    except MalformedMoveError as error:
        raise Fault("unreadable", str(error)) from None
