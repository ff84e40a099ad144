"""Games in which a bot plays its best, except where seat 0 tries something else.

Seat 0 makes two decisions a turn: its draw, and everything after that. Trying a whole turn at once
teaches the cost head the very thing that a review compares: two ways of ending it.
"""

from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.cost_head import HeadInputs
from rummy_agents.coach.going_out import standing
from rummy_agents.coach.opinion import Opinion, opinion_of
from rummy_agents.coach.turn_graph import advance, observe
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.engine.actions import LAYOFF_SET, is_lay_down
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.chance import scramble
from rummy_env.engine.deal import start_game, start_round
from rummy_env.engine.jit import per_game
from rummy_env.engine.state import OVER, State
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS, write_hidden

_MOST_TRIED = 0.7  # games differ: seat 0 tries from none to this share of its turns
_DRAWS_TRIED = 0.3  # relative to turns
_OTHERS_TRIED = 0.03  # so that tables with other seats' melds are met
_ONLY_THE_DISCARD = 0.5  # of tried turns
_ALSO_THE_DISCARD = 0.25  # of those that lay down differently
_TIDY_ODDS = 20  # a lay-down that the bot considers, against one that it does not


class Decisions(NamedTuple):
    """Seat 0's decisions in one half of a turn. `games` has an entry for each."""

    games: Array
    position: Array
    log_odds: Array
    privileged: Array
    """The hidden cards, for the critic alone."""
    tried: Array
    """Whether it left the bot's play."""


class Endings(NamedTuple):
    """Where those decisions led, as the cost head sees it."""

    games: Array
    inputs: HeadInputs


class HalfTurn(NamedTuple):
    decisions: Decisions
    own: list[Endings]
    """What the bot chose or would have chosen, unless that was to go out."""
    tried: list[Endings]
    disturbed: Array
    """[game]: whether another seat left the bot's play."""
    outcomes: Array
    """[game]: seat 0's chance of winning if the round has just ended, and otherwise NaN."""


class Explorer:
    """Plays the engine's `states` in place, all of which begin at a draw."""

    def __init__(
        self,
        network: Network,
        patience: int | None,
        rules: Rules,
        states: Array,
        random: np.random.Generator,
    ) -> None:
        self._network, self._patience, self._rules = network, patience, rules
        self._states, self._random = states, random
        self._games = np.arange(len(states))
        self._rates = np.linspace(0, _MOST_TRIED, len(states))

    def draw(self) -> HalfTurn:
        games, is_seat_0 = self._games, self._states["to_move"] == 0
        opinion, _ = self._opinion(games)
        trying = is_seat_0 & self._happens(_DRAWS_TRIED * self._rates)
        decisions = self._decisions(opinion, trying)
        columns = np.where(trying, 1 - opinion.best, opinion.best)
        own = _endings(opinion, games, is_seat_0, opinion.best)
        tried = _endings(opinion, games, trying, columns)
        advance(self._states, opinion.choices[games, columns])
        return HalfTurn(decisions, [own], [tried], np.zeros_like(trying), self._outcomes())

    def play(self) -> HalfTurn:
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
            columns = self._discards(opinion, trying[games] & stops)
            own.append(_endings(opinion, games, stops & is_seat_0[games], opinion.best))
            tried.append(_endings(opinion, games, stops & (is_seat_0 & trying)[games], columns))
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
            columns = self._discards(opinion, self._happens(_ALSO_THE_DISCARD)[games])
            stops = ~lays & (self._hand_sizes(games) > 1)
            tried.append(_endings(opinion, games, stops & is_seat_0[games], columns))
            actions = np.where(lays, self._pick(odds), opinion.choices[rows, columns])
            advance(self._states, actions, games)
            games = games[lays & (self._states["ending"][games] == 0)]
        return tried

    def _discards(self, opinion: Opinion, trying: Array) -> Array:
        """The bot's discard, or where `trying` another, most often one that people might make."""
        odds = (np.exp(-opinion.gaps / 6) + 0.02) * (opinion.choices != NO_MOVE)
        odds[np.arange(len(odds)), opinion.best] = 1e-9
        return np.where(trying, self._pick(odds), opinion.best)

    def _decisions(self, opinion: Opinion, trying: Array) -> Decisions:
        games = np.flatnonzero(self._states["to_move"] == 0)
        privileged = np.zeros((len(games), PRIVILEGED_SIZE), np.float32)
        unused = np.zeros((len(games), MAX_TOKENS, READING_TARGETS), np.int8)
        CPU.run(write_hidden, self._states, privileged, unused, games=games)
        position, log_odds = opinion.position(games), opinion.log_odds[games]
        return Decisions(games, position, log_odds, privileged, trying[games])

    def _outcomes(self) -> Array:
        """Score the rounds that have ended, and deal the next."""
        states, outcomes = self._states, np.full(len(self._games), np.nan, np.float32)
        ended = np.flatnonzero(states["ending"])
        for game, state in zip(ended, states[ended], strict=True):
            if state["phase"] == OVER:
                outcomes[game] = state["winner"] == 0
            else:
                scores = state["scores"][: state["num_players"]].tolist()
                outcomes[game] = standing(scores, self._rules.target_score)
        CPU.run(_deal_on, states, games=ended)
        return outcomes

    def _opinion(self, games: Array) -> tuple[Opinion, Array]:
        seen, masks = observe(self._states, self._rules, games)
        return opinion_of(self._network, self._patience, seen, masks), masks

    def _hand_sizes(self, games: Array) -> Array:
        sizes: Array = np.bitwise_count(
            self._states["hands"][games, self._states["to_move"][games]]
        )
        return sizes

    def _happens(self, chance: Array | float) -> Array:
        happens: Array = self._random.random(len(self._games)) < chance
        return happens

    def _pick(self, odds: Array) -> Array:
        totals = odds.cumsum(axis=1)
        picks: Array = (totals > self._random.random((len(odds), 1)) * totals[:, -1:]).argmax(
            axis=1
        )
        return picks


def _endings(opinion: Opinion, games: Array, wanted: Array, columns: Array) -> Endings:
    rows = np.flatnonzero(wanted)
    return Endings(games[rows], opinion.inputs(rows, columns[rows]))


@per_game
def _deal_on(game: State) -> None:
    if game.phase == OVER:
        start_game(game, scramble(game.seed, -1))
    else:
        start_round(game)
