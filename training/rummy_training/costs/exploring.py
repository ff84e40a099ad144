"""Games in which a bot plays its best, except where seat 0 tries something else.

What a decision is depends on how a round ends: see `laying.py` and `knocking.py`.
"""

import abc
from typing import NamedTuple

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS
from rummy_agents.bots.learned.bot_file import Network
from rummy_agents.bots.learned.cost_head import HeadInputs
from rummy_agents.coach.going_out import standing
from rummy_agents.coach.opinion import Opinion, opinion_of
from rummy_agents.coach.turn_graph import observe
from rummy_env import Rules
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.chance import scramble
from rummy_env.engine.deal import start_game, start_round
from rummy_env.engine.jit import per_game
from rummy_env.engine.state import OVER, State
from rummy_training.ppo.hidden import PRIVILEGED_SIZE, READING_TARGETS, write_hidden

_MOST_TRIED = 0.7  # games differ: seat 0 tries from none to this share of its turns
DRAWS_TRIED = 0.3  # relative to turns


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


class Explorer(abc.ABC):
    """Plays the engine's `states` in place."""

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

    @abc.abstractmethod
    def turn(self) -> tuple[HalfTurn, HalfTurn]:
        """Make two decisions in every game."""

    def _columns(self, opinion: Opinion, trying: Array) -> Array:
        """The bot's choice, or where `trying` another, most often one that people might make."""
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

    def _happens(self, chance: Array | float) -> Array:
        happens: Array = self._random.random(len(self._games)) < chance
        return happens

    def _pick(self, odds: Array) -> Array:
        totals = odds.cumsum(axis=1)
        picks: Array = (totals > self._random.random((len(odds), 1)) * totals[:, -1:]).argmax(
            axis=1
        )
        return picks


def endings(opinion: Opinion, games: Array, wanted: Array, columns: Array) -> Endings:
    """The choices at `columns`, in the rows that are `wanted`. `games` has each row's game."""
    rows = np.flatnonzero(wanted)
    return Endings(games[rows], opinion.inputs(rows, columns[rows]))


@per_game
def _deal_on(game: State) -> None:
    if game.phase == OVER:
        start_game(game, scramble(game.seed, -1))
    else:
        start_round(game)
