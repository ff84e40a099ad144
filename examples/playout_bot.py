"""A search bot: it tries each sensible move in many deals of the hidden cards, all in one batch.

rummy eval examples.playout_bot:PlayoutBot guide --deals 100
"""

import numpy as np

import rummy_agents
from rummy_env import BatchEnv, Observation

DEALS = 100


class PlayoutBot:
    """Plays the move after which `holder`, in every seat, wins most often for this seat."""

    def __init__(self, seed: int | None = None) -> None:
        self.random = np.random.default_rng(seed)
        self.policy = rummy_agents.load("holder", deterministic=True)

    def act(self, observation: Observation) -> int:
        moves = np.flatnonzero(rummy_agents.analyse(observation).action_mask)
        if len(moves) == 1:
            return int(moves[0])
        # Every move meets the same deals, so that luck cancels.
        deals = BatchEnv.from_observation(observation, DEALS, int(self.random.integers(2**63)))
        batch = BatchEnv(len(moves) * DEALS, deals.rules, deals.num_players)
        batch.restore(np.tile(deals.records, len(moves)))

        games, actions = np.arange(batch.num_games), np.repeat(moves, DEALS)
        while len(games):
            seen, *_ = batch.step(actions, games)
            going_on = ~batch.round_ended
            games = games[going_on]
            actions = self.policy.act_batch({key: rows[going_on] for key, rows in seen.items()})
        wins = (batch.results().went_out == 0).reshape(len(moves), DEALS).sum(axis=1)
        return int(moves[wins.argmax()])
