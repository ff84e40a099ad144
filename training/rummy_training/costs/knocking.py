"""Exploring under knocking, where a decision is a pass, a draw, a discard or a whole knock."""

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.coach.opinion import KNOCK_COLUMN, Opinion
from rummy_agents.coach.turn_graph import advance
from rummy_env._support.arrays import Array
from rummy_env.engine.state import DRAW, PLAYING
from rummy_training.costs.exploring import DRAWS_TRIED, Explorer, HalfTurn, endings

_TIMING_TRIED = 0.6  # of the tried turns that allow a knock


class KnockingExplorer(Explorer):
    """A pass is followed by no discard, so some games are drawing while others discard."""

    def turn(self) -> tuple[HalfTurn, HalfTurn]:
        return self._decide(), self._decide()

    def _decide(self) -> HalfTurn:
        games, is_seat_0 = self._games, self._states["to_move"] == 0
        opinion, _ = self._opinion(games)
        rates = np.where(self._states["phase"] == DRAW, DRAWS_TRIED * self._rates, self._rates)
        has_another = (opinion.choices != NO_MOVE).sum(axis=1) > 1
        trying = is_seat_0 & has_another & self._happens(rates)
        decisions = self._decisions(opinion, trying)
        can_knock = opinion.choices[:, KNOCK_COLUMN] != NO_MOVE
        timing = trying & can_knock & self._happens(_TIMING_TRIED)
        columns = np.where(timing, _knock_or_wait(opinion), self._columns(opinion, trying))
        own = endings(opinion, games, is_seat_0, opinion.best)
        tried = endings(opinion, games, trying, columns)
        advance(self._states, opinion.choices[games, columns])
        self._finish_knocks(games[columns == KNOCK_COLUMN])
        return HalfTurn(decisions, [own], [tried], np.zeros_like(trying), self._outcomes())

    def _finish_knocks(self, games: Array) -> None:
        while len(games := games[self._states["ending"][games] == PLAYING]):
            advance(self._states, self._opinion(games)[0].favourite, games)


def _knock_or_wait(opinion: Opinion) -> Array:
    """[position]: the knock where the bot would wait, and its best discard where it would knock."""
    gaps = np.where(opinion.choices == NO_MOVE, np.inf, opinion.gaps)[:, :KNOCK_COLUMN]
    return np.where(opinion.best == KNOCK_COLUMN, gaps.argmin(axis=1), KNOCK_COLUMN)
