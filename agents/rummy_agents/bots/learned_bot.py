"""Playing a bot file, with numpy alone."""

from collections.abc import Iterator

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.bot_file import GOALS, BotFile
from rummy_agents.bots.network import Output, forward_numpy
from rummy_agents.bots.protocol import BatchBot, checked_rows
from rummy_agents.features import Features, features_of, sample_slots
from rummy_agents.features.v1.layout import PRESENT, PRIOR
from rummy_env import LAYOUT, NUM_ACTIONS, Observation
from rummy_env._support.arrays import Array
from rummy_env.engine.state import MAX_PLAYERS

_CHUNK = 128  # positions in one pass of the network: few enough to stay in the processor's cache


class LearnedBot(BatchBot):
    """A trained policy. It samples its moves, or if deterministic plays the likeliest."""

    def __init__(
        self, file: BotFile, name: str = "bot", seed: int | None = None, deterministic: bool = False
    ) -> None:
        super().__init__(name, seed, deterministic)
        self.file = file
        self._routes = np.array(
            [[file.network_index(goal, size) for size in range(MAX_PLAYERS + 1)] for goal in GOALS]
        )

    def predict(self, observations: Observation) -> tuple[Array, Array]:
        """For a batch: each action's probability, and the seat's chance of winning the game.

        A row with no move to make gets zeros.
        """
        rows, masks = checked_rows(observations, batched=True)
        features = features_of(rows, masks, self.file.patience, even_if_forced=True)
        # NO_MOVE indexes a spare last column, where the empty slots land.
        probabilities = np.zeros((len(rows), NUM_ACTIONS + 1), np.float32)
        values = np.zeros(len(rows), np.float32)
        for chosen, options, output in self._run(rows, features, features.counts > 0):
            logits = np.where(options == NO_MOVE, -np.inf, output.logits)
            odds = np.exp(logits - logits.max(axis=(1, 2), keepdims=True))
            probabilities[chosen[:, None, None], options] = odds / odds.sum((1, 2), keepdims=True)
            values[chosen] = 0.5 + 0.5 * np.tanh(
                (features.context[chosen, PRIOR] + output.value) / 2
            )
        return probabilities[:, :NUM_ACTIONS], values

    def _choose(self, observations: Array, masks: Array) -> Array:
        features = features_of(observations, masks, self.file.patience)
        actions = features.forced_actions()
        for chosen, options, output in self._run(observations, features, features.counts > 1):
            if self.deterministic:
                logits = np.where(options == NO_MOVE, -np.inf, output.logits)
                best = logits.reshape(len(chosen), -1).argmax(axis=1)
                actions[chosen] = options.reshape(len(chosen), -1)[np.arange(len(chosen)), best]
            else:
                actions[chosen] = sample_slots(output.logits, options, self._next_seed())[1]
        return actions

    def _run(
        self, observations: Array, features: Features, wanted: Array
    ) -> Iterator[tuple[Array, Array, Output]]:
        """Yield row numbers, their options, and the output of the network that plays them."""
        is_match = observations[:, LAYOUT["target_score"].slice].any(axis=1)
        sizes = np.minimum(
            observations[:, LAYOUT["num_players"].offset].view(np.uint8), MAX_PLAYERS
        )
        routes = self._routes[is_match.astype(np.intp), sizes]
        for index, network in enumerate(self.file.networks):
            rows = np.flatnonzero(wanted & (routes == index))
            for start in range(0, len(rows), _CHUNK):
                chosen = rows[start : start + _CHUNK]
                tokens, context, options, _ = features.select(chosen)
                used = tokens[:, :, PRESENT].any(axis=0).sum()
                output = forward_numpy(
                    network.weights, network.shape.depth, tokens[:, :used], context
                )
                yield chosen, options[:, :used], output
