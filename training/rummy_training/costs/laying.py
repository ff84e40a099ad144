"""Exploring where melds are laid down during play.

Seat 0 makes two decisions a turn: its draw, and everything after that. Trying a whole turn at once
teaches the cost head the very thing that a review compares: two ways of ending it.
"""

import numpy as np

from rummy_agents.coach.opinion import Opinion
from rummy_agents.coach.turn_graph import advance
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import LAYOFF_SET, is_lay_down
from rummy_training.costs.exploring import DRAWS_TRIED, Endings, Explorer, HalfTurn, endings

_OTHERS_TRIED = 0.03  # so that tables with other seats' melds are met
_ONLY_THE_DISCARD = 0.5  # of tried turns
_ALSO_THE_DISCARD = 0.25  # of those that lay down differently
_TIDY_ODDS = 20  # a lay-down that the bot considers, against one that it does not


class LayingExplorer(Explorer):
    """Every game begins a turn at a draw."""

    def turn(self) -> tuple[HalfTurn, HalfTurn]:
        return self._draw(), self._play()

    def _draw(self) -> HalfTurn:
        games, is_seat_0 = self._games, self._states["to_move"] == 0
        opinion, _ = self._opinion(games)
        trying = is_seat_0 & self._happens(DRAWS_TRIED * self._rates)
        decisions = self._decisions(opinion, trying)
        columns = np.where(trying, 1 - opinion.best, opinion.best)
        own = endings(opinion, games, is_seat_0, opinion.best)
        tried = endings(opinion, games, trying, columns)
        advance(self._states, opinion.choices[games, columns])
        return HalfTurn(decisions, [own], [tried], np.zeros_like(trying), self._outcomes())

    def _play(self) -> HalfTurn:
        states, is_seat_0 = self._states, self._states["to_move"] == 0
        trying = self._happens(np.where(is_seat_0, self._rates, _OTHERS_TRIED))
        opinion, masks = self._opinion(self._games)
        decisions, drawn = self._decisions(opinion, trying), states.copy()
        can_lay = masks[:, LAYOFF_SET:].any(axis=1)
        laying = trying & can_lay & ~(is_seat_0 & self._happens(_ONLY_THE_DISCARD))
        own, tried = self._finish_as_the_bot(opinion, is_seat_0, trying & ~laying)
        if len(games := np.flatnonzero(laying)):
            states[games] = drawn[games]
            tried += self._lay_down_at_random(games, is_seat_0)
        return HalfTurn(decisions, own, tried, trying & ~is_seat_0, self._outcomes())

    def _finish_as_the_bot(
        self, opinion: Opinion, is_seat_0: Array, trying: Array
    ) -> tuple[list[Endings], list[Endings]]:
        """Lay down as the bot does, and make its discard or, where `trying`, another."""
        games, own, tried = self._games, [], []
        while True:
            stops = ~is_lay_down(opinion.favourite) & (self._hand_sizes(games) > 1)
            columns = self._columns(opinion, trying[games] & stops)
            own.append(endings(opinion, games, stops & is_seat_0[games], opinion.best))
            tried.append(endings(opinion, games, stops & (is_seat_0 & trying)[games], columns))
            discards = opinion.choices[np.arange(len(games)), columns]
            advance(self._states, np.where(stops, discards, opinion.favourite), games)
            games = games[~stops & (self._states["ending"][games] == 0)]
            if not len(games):
                return own, tried
            opinion, _ = self._opinion(games)

    def _lay_down_at_random(self, games: Array, is_seat_0: Array) -> list[Endings]:
        """Lay down nothing, something or everything, tidily or not, and then discard."""
        keenness = np.where(is_seat_0, self._random.choice([0, 0.6, 0.6, 1, 1], len(is_seat_0)), 1)
        tried = []
        while len(games):
            opinion, masks = self._opinion(games)
            rows, odds = np.arange(len(games)), masks.astype(np.float32)
            odds[rows[:, None], opinion.options] *= _TIDY_ODDS
            odds[:, :LAYOFF_SET] = 0
            lays = odds.any(axis=1) & self._happens(keenness)[games]
            columns = self._columns(opinion, self._happens(_ALSO_THE_DISCARD)[games])
            stops = ~lays & (self._hand_sizes(games) > 1)
            tried.append(endings(opinion, games, stops & is_seat_0[games], columns))
            actions = np.where(lays, self._pick(odds), opinion.choices[rows, columns])
            advance(self._states, actions, games)
            games = games[lays & (self._states["ending"][games] == 0)]
        return tried

    def _hand_sizes(self, games: Array) -> Array:
        sizes: Array = np.bitwise_count(
            self._states["hands"][games, self._states["to_move"][games]]
        )
        return sizes
