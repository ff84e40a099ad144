"""The bots, as JavaScript and C call them. A learned bot is one array of words: see `as_words`."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS, NEVER, SLOTS
from rummy_agents.bots.learned import program
from rummy_agents.bots.learned.bot_file import BotFile
from rummy_agents.bots.learned.goals import POINTS_UNIT
from rummy_agents.bots.learned.routing import Routes, route
from rummy_agents.bots.rules import classic, gin
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_agents.bots.sampling import NO_SEED, sample, softmax_terms
from rummy_agents.export.portable.errors import FAULT
from rummy_agents.export.portable.game_calls import struct_of
from rummy_agents.features import FEATURE_SETS, FeatureSet
from rummy_env._support.arrays import Array
from rummy_env.engine import layout as at
from rummy_env.engine.actions import NUM_ACTIONS
from rummy_env.engine.backends.portable.calls import Int, Items, Local, Long
from rummy_env.engine.jit import inner
from rummy_env.engine.state import MAX_PLAYERS

WEIGHTS_FORMAT = 1
_MARK = int.from_bytes(b"Rmy" + bytes([WEIGHTS_FORMAT]), "little")
# The header. After it comes where each part starts: the routes, each network, and then the end.
_SIZE, _PATIENCE, _FOR_POINTS, _FIRST_START = range(1, 5)
_NO_PATIENCE = -1
_RULE_BOT_COUNT = len(RULE_BOTS)

_FEATURES = struct_of(
    ("context", np.float32, max(each.context_size for each in FEATURE_SETS.values())),
    ("logits", np.float32, MAX_TOKENS * SLOTS),
    ("tokens", np.int8, (MAX_TOKENS, max(each.token_size for each in FEATURE_SETS.values()))),
    ("options", np.int16, (MAX_TOKENS, SLOTS)),
    ("in_a_row", np.int16, MAX_TOKENS * SLOTS),
)
Weights: TypeAlias = Annotated[Array, Items("int32")]
Observation: TypeAlias = Annotated[Array, Items("int8")]
Mask: TypeAlias = Annotated[Array, Items("int8", NUM_ACTIONS)]
Room: TypeAlias = Annotated[Array, Items("float32", is_output=True)]
Features: TypeAlias = Annotated[Any, Local(_FEATURES)]


def as_words(file: BotFile, networks: Collection[int]) -> bytes:
    """A bot as the calls take it, with its routes and these of its networks."""
    nothing = np.empty(0, np.int32)
    parts = [Routes.of(file).words()]
    parts += [each.program if n in networks else nothing for n, each in enumerate(file.networks)]
    starts = np.cumsum([_FIRST_START + len(parts) + 1, *map(len, parts)])
    patience = _NO_PATIENCE if file.patience is None else min(file.patience, 2**31 - 1)
    header = [_MARK, starts[-1], patience, file.reward == "points", *starts]
    return np.concatenate([header, *parts]).astype("<i4").tobytes()


def room_for(file: BotFile) -> int:
    """How many floats the largest of its networks works in."""
    return max(int(network.program[program.ROOM]) for network in file.networks)


@inner
def rule_bot_act(style: Int, observation: Observation, mask: Mask, seed: Long, number: Long) -> int:
    """Return a rule bot's action. `seed` and `number` break its ties, as for rummy_bot_act."""
    if not 0 <= style < _RULE_BOT_COUNT:
        return -FAULT.not_a_bot
    if seed < NO_SEED:
        return -FAULT.bad_seed
    if not _is_observation(observation):
        return -FAULT.bad_observation
    action = gin.choose(observation, mask, number, style, seed)
    return -FAULT.no_move if action == NO_MOVE else action


@inner
def bot_network(weights: Weights, observation: Observation) -> int:
    """Return which of a learned bot's networks plays this position."""
    if len(weights) <= _FIRST_START or weights[0] != _MARK or weights[_SIZE] != len(weights):
        return -FAULT.not_a_bot
    if not _is_observation(observation):
        return -FAULT.bad_observation
    return max(route(weights[_part(weights, 0)], observation), 0)


@inner
def bot_act(
    weights: Weights,
    observation: Observation,
    mask: Mask,
    seed: Long,
    number: Long,
    room: Room,
    features: Features,
) -> int:
    """Return a learned bot's action: with a seed of -1 its likeliest, and otherwise a sampled one.

    Keep one seed, and count `number` up with each move. `room` is for the network to work in.
    """
    if seed < NO_SEED:
        return -FAULT.bad_seed
    count, _ = _score(weights, observation, mask, False, room, features)
    if count < 0:
        return count
    options = features.in_a_row
    if count == 0:  # the caller's own mask rules out all that the bot would play
        return classic.choose(observation, mask, number, classic.RANDOM, seed)
    action = options[sample(features.logits, options, number, seed)[0]]
    return -FAULT.not_a_bot if action == NO_MOVE else int(action)


@inner
def bot_predict(
    weights: Weights,
    observation: Observation,
    mask: Mask,
    probabilities: Annotated[Array, Items("float32", NUM_ACTIONS, is_output=True)],
    value: Annotated[Array, Items("float32", 1, is_output=True)],
    room: Room,
    features: Features,
) -> int:
    """Write each action's probability, and the seat's chance of winning or its margin in points."""
    count, raw = _score(weights, observation, mask, True, room, features)
    if count < 0:
        return count
    logits, options = features.logits, features.in_a_row
    value[0] = POINTS_UNIT * raw if weights[_FOR_POINTS] else 1 / (1 + math.exp(-raw))
    allowed = 0
    for action in range(NUM_ACTIONS):
        allowed += mask[action] != 0
    for action in range(NUM_ACTIONS):  # with no option, the caller's own legal moves share equally
        probabilities[action] = 1 / allowed if count == 0 and mask[action] else 0
    _, highest, total = softmax_terms(logits, options)
    for slot in range(len(options)):
        if options[slot] != NO_MOVE:
            probabilities[options[slot]] = math.exp(logits[slot] - highest) / total
    return 0


@inner
def _score(
    weights: Array, row: Array, mask: Array, even_if_forced: bool, room: Array, features: Features
) -> tuple[int, float]:
    """Write the options and their logits. Returns their number or an error, and the value."""
    index = bot_network(weights, row)
    if index < 0:
        return index, 0.0
    network = weights[_part(weights, 1 + index)]
    if not len(network):
        return -FAULT.no_network, 0.0
    if len(room) < network[program.ROOM]:
        return -FAULT.small_room, 0.0
    for slot in range(MAX_TOKENS * SLOTS):
        features.options[slot // SLOTS, slot % SLOTS] = NO_MOVE
    patience = NEVER if weights[_PATIENCE] == _NO_PATIENCE else weights[_PATIENCE]
    arguments = row, mask, patience, even_if_forced
    count = _write_features(network[program.FEATURES], arguments, features)
    for slot in range(MAX_TOKENS * SLOTS):
        features.in_a_row[slot] = features.options[slot // SLOTS, slot % SLOTS]
    if count < 0 or (count < 2 and not even_if_forced):
        return -FAULT.no_move if count == NO_MOVE else count, 0.0
    tokens, context = features.tokens, features.context
    return count, program.run_program(network, tokens, context, room, features.logits)


def _by_version(feature_sets: Sequence[FeatureSet]) -> Callable[..., int]:
    """A function that writes whichever of these features a network names."""
    if not feature_sets:
        return inner(lambda version, arguments, features: -FAULT.not_a_bot)
    own, write = feature_sets[0].version, feature_sets[0].write
    later = _by_version(feature_sets[1:])

    @inner
    def write_features(version: int, arguments: Any, features: Features) -> int:
        if version != own:
            return later(version, arguments, features)
        row, mask, patience, even_if_forced = arguments
        tokens, context, options = features.tokens, features.context, features.options
        return write(row, mask, patience, even_if_forced, tokens, context, options)

    return write_features


_write_features = _by_version(list(FEATURE_SETS.values()))


@inner
def _part(weights: Array, index: int) -> slice:
    return slice(weights[_FIRST_START + index], weights[_FIRST_START + index + 1])


@inner
def _is_observation(row: Array) -> bool:
    return len(row) in at.OBSERVATION_SIZES and 2 <= row[at.NUM_PLAYERS] <= MAX_PLAYERS
