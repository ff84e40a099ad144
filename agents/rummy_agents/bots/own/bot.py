"""Playing a network of one's own."""

import contextlib
from typing import Any

import numpy as np

from rummy_agents.bots.learned.goals import in_own_units
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.own.chance import seeded
from rummy_agents.bots.own.file import OwnFile
from rummy_agents.bots.own.inputs import OwnFeatures
from rummy_agents.bots.own.network import OwnNetwork, masked_softmax, torch
from rummy_env import NUM_ACTIONS
from rummy_env._support.arrays import Array
from rummy_env._support.seeding import next_seed

_CHUNK = 256  # positions in one pass, which bounds the memory that a large network takes


def trained_network(name: str, file: OwnFile) -> OwnNetwork:
    """The network that the user names, with the file's arguments and weights."""
    network = OwnNetwork(name, file.arguments, file.version)
    network.load(file.weights)
    return network


class OwnBot(NetworkBot):
    """A trained torch module. It samples its moves, or if deterministic plays the likeliest."""

    def __init__(
        self,
        network: OwnNetwork,
        file: OwnFile,
        name: str,
        seed: int | None = None,
        deterministic: bool = False,
    ) -> None:
        super().__init__(name, seed, deterministic)
        self.network, self.file = network, file

    @property
    def reward(self) -> str:
        return self.file.reward

    def probabilities(self, logits: Any, allowed: Any) -> Any:
        """Tensors from tensors, so that an export can record this too."""
        return masked_softmax(logits / self.file.temperature, allowed)

    def _predict(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        features = OwnFeatures.of(observations, masks, self.file.moves, self.file.version)
        probabilities = np.zeros((len(masks), NUM_ACTIONS), np.float32)
        values, movers = np.zeros(len(masks), np.float32), np.flatnonzero(features.counts)
        with self._seeded_module(), torch.no_grad():
            for start in range(0, len(movers), _CHUNK):
                rows = movers[start : start + _CHUNK]
                chosen = features.select(rows)
                logits, value, *_ = self.network(chosen.inputs)
                shares = self.probabilities(logits, torch.from_numpy(chosen.action_mask))
                probabilities[rows] = shares.numpy()
                values[rows] = in_own_units(value.detach().numpy(), self.reward)
        return probabilities, values

    def _seeded_module(self) -> contextlib.AbstractContextManager[None]:
        """Make any random numbers that the module draws follow the bot's seed."""
        device = torch.device(self.network.device)
        if self.deterministic:
            return seeded(0, device)
        if self._random is None:
            return contextlib.nullcontext()
        # A jumped copy leaves the bot's generator as it is, and so the moves that it samples.
        ahead = self._random.bit_generator.jumped()  # type: ignore[attr-defined]
        return seeded(next_seed(np.random.Generator(ahead)), device)
