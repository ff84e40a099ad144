"""What a bot would play in a position that someone describes."""

import dataclasses
import functools
import os
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from rummy_agents.bots.learned.bot import LearnedBot
from rummy_agents.bots.learned.goals import POINTS, goal_of
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import BotLike, bot_label, load
from rummy_agents.bots.seating import SeatedBot
from rummy_agents.coach.judgement import Judgement
from rummy_agents.coach.review import Coach, movers_view
from rummy_agents.coach.settled import settled_chance
from rummy_agents.coach.turn_graph import turn_graph
from rummy_env import (
    ACTION_NAMES,
    NUM_ACTIONS,
    Game,
    Observation,
    View,
    action_id,
    observation_from_view,
)
from rummy_env._support.arrays import Array
from rummy_env._support.files import lower_keys, read_text
from rummy_env._support.json_input import parse_json
from rummy_env.positions.rebuild import rebuild

ADVICE_FORMAT = 1
_UNDER_HOUSE_RULES = "Estimates are rough under house rules that the bot did not train under."
_DEALS_FOR_A_MARGIN = 64

ViewLike: TypeAlias = View | Mapping[str, Any] | str | os.PathLike[str]


@dataclass(frozen=True)
class RankedMove:
    move: str
    probability: float
    """How often the bot plays it here."""
    cost: float | None = None
    """The share of a game won that it gives up. Only a bot that has learned costs has one."""
    reason: str | None = None
    """A fact that speaks for or against it, from a bot that has learned costs."""


@dataclass(frozen=True)
class Advice:
    """What a bot would play in one position, and what it thinks the position is worth."""

    bot: str
    moves: tuple[RankedMove, ...]
    """Every legal move, best first."""
    value: float | None
    """The bot's estimate of the seat's chance of winning or, if `goal` is `points`, of its
    margin in the rest of the round. Only a learned bot has one."""
    goal: str
    """What the bot plays for: the `round`, the `match` if the rules set a target, or `points`."""
    assumed: tuple[str, ...] = dataclasses.field(default=(), compare=False)
    """What the position left open and was taken to be, in sentences for the user."""

    def to_dict(self) -> dict[str, Any]:
        """JSON values, as `rummy advise --json` prints them."""
        moves = [{k: v for k, v in vars(move).items() if v is not None} for move in self.moves]
        values = {"format": ADVICE_FORMAT, **vars(self), "moves": moves}
        return values | {"assumed": list(self.assumed)}


def advise(view: ViewLike, bot: BotLike = "expert") -> Advice:
    """Rank the legal moves of a position.

    Args:
        view: The view of the seat to move: a `View`, its JSON values or a JSON file's path.
        bot: Any bot. One that is not learned gives all the probability to the move that it plays.
    """
    return Adviser(bot).advise(view)


class Adviser:
    """A bot loaded once for many positions. It remembers nothing from one to the next."""

    def __init__(self, bot: BotLike) -> None:
        self._name = bot_label(bot)
        player = load(bot, seed=0, deterministic=True)
        self._learned = player if isinstance(player, NetworkBot) else None
        self._coach = Coach(player) if isinstance(player, LearnedBot) else None
        # Seating copies a bot that lacks `act_batch`, and not all can be copied. So such a bot is
        # seated as it was given, which lets a factory make new ones.
        self._seated = SeatedBot(player if hasattr(player, "act_batch") else bot, seed=0)

    def advise(self, view: ViewLike) -> Advice:
        if isinstance(view, str | os.PathLike):
            view = parse_json(read_text(view), str(view))
        known = movers_view(view)
        batch = {key: row[None] for key, row in observation_from_view(known).items()}
        if self._learned is None:
            probabilities, value = np.zeros(NUM_ACTIONS), None
            probabilities[self._move(batch)] = 1
        else:
            (probabilities,), values = self._learned.predict(batch)
            value = float(values[0])
        judged = None
        if self._coach and self._coach.can_judge(known.rules, known.num_players):
            judged = self._coach.judge(known)
        moves = _ranked(probabilities, batch["action_mask"][0], judged)
        goal = goal_of(known.rules, self._learned.reward if self._learned else "win")
        assumed = _assumed(view, known)
        if self._learned:
            settled = _last_margin(self._learned, known) if goal == POINTS else _last_chance(known)
            value = value if settled is None else settled
        if self._learned and known.rules.house_rules:
            assumed += (_UNDER_HOUSE_RULES,)
        return Advice(self._name, moves, value, goal, assumed)

    def _move(self, batch: Observation) -> Array:
        only = np.zeros(1, np.int64)
        try:
            return self._seated.act(batch | {"player": only}, only, only)
        finally:
            self._seated.finish(only)


def _last_chance(view: View) -> float | None:
    """The chance of winning by the rules, if the round is about to end."""
    graph_of = functools.partial(turn_graph, rules=view.rules, buried=view.buried)
    return settled_chance(rebuild(view).game._records, view.rules, graph_of)


def _last_margin(bot: NetworkBot, view: View) -> float | None:
    """The mean margin of the bot's turn over deals of the hidden cards, if each ends the round.

    A network's value is no use there: going out is forced, so training never asks for it, and the
    network does not see the other endings coming.
    """
    margins = []
    for seed in range(_DEALS_FOR_A_MARGIN):
        game = Game.from_view(view, seed)
        rounds = len(game.rounds)
        while game.to_move == view.seat and len(game.rounds) == rounds:
            game.step(bot.act(game.observe(view.seat)))
        if len(game.rounds) == rounds:
            return None
        gains = [after - before for after, before in zip(game.scores, view.scores, strict=True)]
        own = gains.pop(view.seat)
        margins.append(own - statistics.fmean(gains))
    return statistics.fmean(margins)


def _assumed(given: Any, view: View) -> tuple[str, ...]:
    """Say what the stock's size was taken to be. It is too large if the pile was cut short."""
    if isinstance(given, View) or view.buried or lower_keys(given).get("stock_size") is not None:
        return ()
    pile = f"just {' '.join(view.discard_pile)}" if view.discard_pile else "nothing"
    return (
        f"The discard pile holds {pile}, which leaves {view.stock_size} cards in the stock. "
        "If more are buried, give the stock's size (--stock, or stock_size).",
    )


def _ranked(probabilities: Array, mask: Array, judged: Judgement | None) -> tuple[RankedMove, ...]:
    if judged is None:
        moves = [RankedMove(ACTION_NAMES[a], float(probabilities[a])) for a in np.flatnonzero(mask)]
    else:  # cheapest first, which is the order that equally likely moves keep
        moves = [
            RankedMove(
                each.move, float(probabilities[action_id(each.move)]), each.cost, each.reason
            )
            for each in judged.moves
        ]
    return tuple(sorted(moves, key=lambda move: -move.probability))
