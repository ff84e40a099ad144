"""What a bot would play in a position that someone describes."""

import dataclasses
import functools
import os
import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from rummy_agents.bots.learned.bot import LearnedBot
from rummy_agents.bots.learned.goals import POINTS, goal_of
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import BotLike, bot_label, load
from rummy_agents.bots.protocol import Forfeit
from rummy_agents.bots.seating import GIVE_UP, SeatedBot
from rummy_agents.coach.judgement import Judgement
from rummy_agents.coach.review import Coach, movers_view
from rummy_agents.coach.settled import settled_chance
from rummy_agents.coach.turn_graph import advance, observe_without_buried, turn_graph
from rummy_env import (
    ACTION_NAMES,
    NUM_ACTIONS,
    PRESETS,
    Game,
    Observation,
    Rules,
    RummyError,
    View,
    observation_from_view,
)
from rummy_env._support.arrays import Array
from rummy_env._support.files import lower_keys, read_text
from rummy_env._support.json_input import parse_json
from rummy_env.engine.actions import DRAW_STOCK, is_lay_down
from rummy_env.notation.knocks import PASS
from rummy_env.positions.rebuild import rebuild

ADVICE_FORMAT = 1
_UNDER_HOUSE_RULES = "Estimates are rough under house rules that the bot did not train under."
_AT_THE_OFFER = (
    "Nobody has drawn yet, so the first upcard is on offer. "
    "If it has been taken, say so (--they-took, or shown or turn)."
)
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
    """Every legal move, best first. Under knocking, whole knocks stand for the lay-downs."""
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
        if self._seated.reads_views:
            by_move, value = self._read(known, batch["action_mask"][0]), None
        else:
            probabilities, value = self._predict(batch)
            knock_begun_by = functools.partial(self._knock_begun_by, view=known)
            by_move = _by_move(known, probabilities, batch["action_mask"][0], knock_begun_by)
        judged = None
        if self._coach and self._coach.can_judge(known.rules, known.num_players):
            judged = self._coach.judge(known)
        moves = _ranked(by_move, judged)
        goal = goal_of(known.rules, self._learned.reward if self._learned else "win")
        assumed = _assumed(view, known)
        if self._learned:
            settled = _last_margin(self._learned, known) if goal == POINTS else _last_chance(known)
            value = value if settled is None else settled
        if judged and known.rules.knocking and _has_no_choice(known):
            value = judged.chance  # training never asks a network for its value there
        if self._learned and known.rules.house_rules and not self._knows_gin(known.rules):
            assumed += (_UNDER_HOUSE_RULES,)
        return Advice(self._name, moves, value, goal, assumed)

    def _predict(self, batch: Observation) -> tuple[Array, float | None]:
        if self._learned is None:
            probabilities = np.zeros(NUM_ACTIONS)
            probabilities[self._move(batch)] = 1
            return probabilities, None
        (probabilities,), values = self._learned.predict(batch)
        return probabilities, float(values[0]) if self._learned.estimates_value else None

    def _read(self, view: View, mask: Array) -> dict[str, float]:
        """Each move, with all the probability on the one that a bot which reads chooses."""
        game = Game.from_view(view, seed=0)
        try:
            actions = self._choose(view, game)
            while view.rules.knocking and is_lay_down(actions[-1]):  # a knock, meld by meld
                game.step(actions[-1])
                if not game.history or game.is_over:
                    break
                # The game has made up any buried cards, which the bot must not take for real.
                later = dataclasses.replace(game.view(view.seat), discard_pile=view.discard_pile)
                actions += self._choose(later, game)
        finally:
            self._seated.finish([0])
        probabilities = np.zeros(NUM_ACTIONS)
        probabilities[actions[0]] = 1
        return _by_move(view, probabilities, mask, lambda first: _knock(view, first, actions[-1]))

    def _choose(self, view: View, game: Game) -> list[int]:
        try:
            return self._seated.choose(0, view, game)
        except Forfeit as cause:
            raise self._no_advice(str(cause)) from None

    def _no_advice(self, cause: str) -> RummyError:
        return RummyError(f"bot {self._name} would forfeit: {cause}")

    def _knock_begun_by(self, first: int, view: View) -> str:
        """The whole knock with the discard that the bot goes on to."""
        states, action = rebuild(view).game._records.copy(), first
        advance(states, np.array([action]))
        while not states["ending"][0]:
            seen, mask = observe_without_buried(states, view.rules, view.buried)
            action = int(self._predict({"observation": seen, "action_mask": mask})[0].argmax())
            advance(states, np.array([action]))
        return _knock(view, first, action)

    def _knows_gin(self, rules: Rules) -> bool:
        """Whether these are Gin's own house rules, and the bot has a network trained for them."""
        gin = PRESETS["gin"]
        if not isinstance(self._learned, LearnedBot) or rules.house_rules != gin.house_rules:
            return False
        same = all(getattr(rules, name) == getattr(gin, name) for name in gin.house_rules)
        return same and "going_out" in self._learned.file.network_for(rules, 2).house_rules

    def _move(self, batch: Observation) -> Array:
        only = np.zeros(1, np.int64)
        try:
            action = self._seated.act(batch | {"player": only}, only, only)
            if action[0] == GIVE_UP:
                raise self._no_advice(self._seated.forfeits[0])
            return action
        finally:
            self._seated.finish(only)


def _by_move(
    view: View, probabilities: Array, mask: Array, knock_begun_by: Callable[[int], str]
) -> dict[str, float]:
    """Each move as people write it, with its probability."""
    by_move = dict.fromkeys(view.knocks, 0.0)
    for action in np.flatnonzero(mask).tolist():
        move, probability = ACTION_NAMES[action], float(probabilities[action])
        if action == DRAW_STOCK and view.is_offered:
            move = PASS
        elif view.rules.knocking and (view.melds or is_lay_down(action)):
            if not probability:
                continue
            move = knock_begun_by(action)
        by_move[move] = by_move.get(move, 0.0) + probability
    return by_move


def _knock(view: View, first: int, last: int) -> str:
    """The whole knock that ends in the action `last`. Melding every card is none."""
    knocks = {f"discard {knock.split()[1]}": knock for knock in view.knocks}
    return knocks.get(ACTION_NAMES[last], ACTION_NAMES[first])


def _has_no_choice(view: View) -> bool:
    return bool(view.melds) or 0 in view.knocks.values()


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
    """Say what the stock's size and the turn were taken to be, if the pile may be cut short."""
    if isinstance(given, View):
        return ()
    told = {key for key, value in lower_keys(given).items() if value is not None}
    offer = (_AT_THE_OFFER,) * (view.is_offered and not view.history and "turn" not in told)
    if view.buried or "stock_size" in told:
        return offer
    pile = f"just {' '.join(view.discard_pile)}" if view.discard_pile else "nothing"
    return (
        f"The discard pile holds {pile}, which leaves {view.stock_size} cards in the stock. "
        "If more are buried, give the stock's size (--stock, or stock_size).",
        *offer,
    )


def _ranked(probabilities: dict[str, float], judged: Judgement | None) -> tuple[RankedMove, ...]:
    if judged is None:
        moves = [RankedMove(move, probability) for move, probability in probabilities.items()]
    else:  # cheapest first, which is the order that equally likely moves keep
        verdicts = {each.move: each for each in judged.moves}
        verdicts |= {move: judged.of(move) for move in probabilities if move not in verdicts}
        moves = [
            RankedMove(move, probabilities.get(move, 0.0), each.cost, each.reason)
            for move, each in verdicts.items()
        ]
    return tuple(sorted(moves, key=lambda move: -move.probability))
