"""Playing games for the coach to judge, and playing judged moves out."""

from typing import NamedTuple

import numpy as np

from rummy_agents import BotFile, LearnedBot
from rummy_agents.bots.learned.cost_head import TWINS
from rummy_agents.bots.protocol import BatchBot
from rummy_agents.coach.appraisal import appraise
from rummy_agents.coach.going_out import standing
from rummy_agents.coach.turn_graph import advance, observe
from rummy_env import BatchEnv, Rules
from rummy_env._support.arrays import Array
from rummy_env.engine.state import OVER

_AT_ONCE = 4096


class Played(NamedTuple):
    """Seat 0's decisions."""

    states: Array
    actions: Array
    games: Array
    won: Array
    """[game]"""


class Judged(NamedTuple):
    costs: Array
    chances: Array
    best: Array


def play(bot: BatchBot, rival: BatchBot, rules: Rules, players: int, seeds: Array) -> Played:
    batch = BatchEnv(len(seeds), rules, players)
    batch.reset(seeds)
    games, won, kept = np.arange(len(seeds)), np.zeros(len(seeds)), []
    while len(games):
        seen, actions = batch.observe(games=games), np.empty(len(games), np.int64)
        own = seen["player"] == 0
        for mover, rows in ((bot, own), (rival, ~own)):
            if rows.any():
                actions[rows] = mover.act_batch({key: part[rows] for key, part in seen.items()})
        kept.append((batch.records[games[own]], actions[own], games[own]))
        _, rewards, terminated, truncated = batch.step(actions, games)
        won[games] = rewards[:, 0] > 0
        games = games[~(terminated | truncated)]
    parts = (np.concatenate(part, dtype=part[0].dtype) for part in zip(*kept, strict=True))
    return Played(next(parts), next(parts), next(parts), won)


def judge(
    file: BotFile, rules: Rules, states: Array, actions: Array, twins: tuple[str, ...] = TWINS
) -> Judged:
    parts = []
    for start in range(0, len(states), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        appraisal = appraise(file, states[part], rules, twins=twins)
        costs = appraisal.costs[np.arange(len(appraisal.best)), actions[part]]
        parts.append((costs.round(4), appraisal.chances, appraisal.best))
    return Judged(*map(np.concatenate, zip(*parts, strict=True)))


def play_out(file: BotFile, rules: Rules, states: Array, actions: Array) -> Array:
    """Seat 0's standing when the round ends, if the bot plays every seat after these moves."""
    bot, states = LearnedBot(file, deterministic=True), states.copy()
    advance(states, actions)
    while len(games := np.flatnonzero(states["ending"] == 0)):
        seen, masks = observe(states, rules, games)
        advance(states, bot.act_batch({"observation": seen, "action_mask": masks}), games)
    return np.array(
        [
            state["winner"] == 0
            if state["phase"] == OVER
            else standing(state["scores"][: state["num_players"]].tolist(), rules.target_score)
            for state in states
        ],
        float,
    )
