"""Playing a bot file, with numpy alone."""

import functools
from collections.abc import Iterator

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.bots.learned.bot_file import BotFile, Network
from rummy_agents.bots.learned.goals import in_own_units
from rummy_agents.bots.learned.network import Output, forward_numpy, with_prior
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.learned.program import ROOM, run_program
from rummy_agents.bots.learned.routing import Routes, route_row, route_rows
from rummy_agents.bots.sampling import decide, sample
from rummy_agents.features import Features
from rummy_env import NUM_ACTIONS
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import kernel

_CHUNK = 128  # positions in one pass of the network: few enough to stay in the processor's cache
_NOT_AN_OPTION = np.float32(-1e30)  # finite, so that a row with no option gives no NaN
_routes = functools.lru_cache(maxsize=32)(lambda file: Routes.of(file).words())


class LearnedBot(NetworkBot):
    """A trained policy. It samples its moves, or if deterministic plays the likeliest."""

    def __init__(
        self, file: BotFile, name: str = "bot", seed: int | None = None, deterministic: bool = False
    ) -> None:
        super().__init__(name, seed, deterministic)
        self.file = file

    @property
    def reward(self) -> str:
        """What it was trained for: `win` or `points`."""
        return self.file.reward

    def _predict(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """If the mask rules out all that the bot would play, the rest share equally."""
        # NO_MOVE indexes a spare last column, where the empty slots land.
        probabilities = np.zeros((len(observations), NUM_ACTIONS + 1), np.float32)
        values = np.zeros(len(observations), np.float32)
        for network, rows, features in self._by_network(observations, masks, even_if_forced=True):
            movers = np.flatnonzero(features.counts != NO_MOVE)
            for start in range(0, len(movers), _CHUNK):
                part = movers[start : start + _CHUNK]
                chosen = features.select(part)
                output = _forward(network, chosen)
                options = chosen.options[:, : output.logits.shape[1]]
                logits = np.where(options == NO_MOVE, _NOT_AN_OPTION, output.logits)
                odds = np.exp(logits - logits.max(axis=(1, 2), keepdims=True))
                shares = odds / odds.sum((1, 2), keepdims=True)
                probabilities[rows[part, None, None], options] = shares
                values[rows[part]] = in_own_units(output.value, self.reward)
            cornered = rows[features.counts == 0]
            allowed = masks[cornered] != 0
            probabilities[cornered, :NUM_ACTIONS] = allowed / allowed.sum(axis=1, keepdims=True)
        return probabilities[:, :NUM_ACTIONS], values

    def _choose(self, observations: Array, masks: Array) -> Array:
        actions = np.empty(len(observations), np.int64)
        for network, rows, features in self._by_network(observations, masks):
            logits_of = functools.partial(_logits, network)
            actions[rows] = decide(features, logits_of, self._next_seed, _CHUNK).actions
            for row in rows[features.counts == 0]:
                allowed = np.flatnonzero(masks[row])
                actions[row] = allowed[
                    0 if self.deterministic else self._next_seed() % len(allowed)
                ]
        return actions

    def _choose_one(self, observations: Array, masks: Array) -> Array:
        """For one position numpy's calls cost more than the sums, so a kernel runs the network."""
        network = self.file.networks[route_row(_routes(self.file), observations[0])]
        features = network.feature_set.of(observations, masks, self.file.patience)
        if (count := features.counts[0]) <= 0:
            return self._choose(observations, masks)
        options = features.options.ravel()
        if count == 1:
            slot = int(options.argmax())
        else:
            room = np.empty(network.program[ROOM] + len(options), np.float32)
            tokens, context, seed = features.tokens[0], features.context[0], self._next_seed()
            slot = _sampled_slot(network.program, tokens, context, options, room, seed)
        return options[slot : slot + 1]

    def _by_network(
        self, observations: Array, masks: Array, even_if_forced: bool = False
    ) -> Iterator[tuple[Network, Array, Features]]:
        """Each network that has positions to play, their row numbers, and its own features."""
        routes = np.empty(len(observations), np.int64)
        route_rows(_routes(self.file), observations, routes)
        for index in sorted(set(routes.tolist())):
            network, rows = self.file.networks[index], np.flatnonzero(routes == index)
            own = slice(None) if len(rows) == len(routes) else rows  # a slice copies nothing
            seen = observations[own], masks[own]
            yield network, rows, network.feature_set.of(*seen, self.file.patience, even_if_forced)


@kernel
def _sampled_slot(
    program: Array, tokens: Array, context: Array, options: Array, room: Array, seed: int
) -> int:
    logits = room[program[ROOM] :]
    run_program(program, tokens, context, room, logits)
    return sample(logits, options, 0, seed)[0]


def _forward(network: Network, features: Features) -> Output:
    feature_set = network.feature_set
    tokens = features.tokens[:, : feature_set.longest_hand(features.tokens)]
    depth = network.shape.depth
    output = forward_numpy(network.weights, depth, feature_set, tokens, features.context)
    return output._replace(value=with_prior(output, features.context, feature_set, network.reward))


def _logits(network: Network, features: Features) -> Array:
    logits: Array = _forward(network, features).logits
    return logits
