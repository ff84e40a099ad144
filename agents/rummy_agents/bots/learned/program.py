"""The built-in network as a short program, which a kernel runs for one position.

`network.forward` is called on stand-ins that note each operation, so the architecture is not
written again. A program is one array of 32-bit words: a header, the steps, and then the weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rummy_agents.analysis.options import MAX_TOKENS, SLOTS
from rummy_agents.bots.learned.network import forward, with_prior
from rummy_agents.features import FeatureSet
from rummy_env._support.arrays import Array
from rummy_env.engine.jit import inner

# The header: the features' version and `present` column, how many floats of room a run needs, the
# number of steps, and where in the room the inputs and outputs lie.
FEATURES, _PRESENT, ROOM, _STEPS, _TOKEN_SIZE, _CONTEXT, _CONTEXT_SIZE, _LOGITS, _VALUE = range(9)
_HEADER_SIZE = 9
# A step is its kind and three operands. Each kind adds to a target that starts as zeros.
_LINEAR, _RELU, _ADD, _PRODUCT = range(4)
_TARGET, _FIRST, _SECOND, _STEP_SIZE = 1, 4, 7, 10


def as_program(
    weights: Mapping[str, Array], depth: int, features: FeatureSet, reward: str
) -> Array:
    """int32 [word]: what `run_program` takes for such a network."""
    tape = _Tape()
    tokens, context = tape.new(features.token_size, True), tape.new(features.context_size, False)

    def linear(name: str, inputs: _Slice) -> _Slice:
        return tape.linear(weights[f"{name}.bias"], weights[f"{name}.weight"], inputs)

    output = forward(linear, tape.relu, depth, features, tokens, context)
    value = with_prior(output, context, features, reward)
    header = [features.version, features.present, tape.room, len(tape.steps), tokens.width]
    header += [context.start, context.width, output.logits.start, value.start]
    words = np.array([*header, *np.ravel(tape.steps)], np.int32)
    return np.concatenate([words, np.concatenate(tape.weights).astype(np.float32).view(np.int32)])


@inner
def run_program(program: Array, tokens: Array, context: Array, room: Array, logits: Array) -> float:
    """Write the logits [token * SLOTS] for one position's features, and return the whole value.

    `room` holds `program[ROOM]` floats or more.
    """
    used, token_size, count = room[: program[ROOM]], program[_TOKEN_SIZE], 0
    for index in range(len(used)):
        used[index] = 0
    while count < MAX_TOKENS and tokens[count, program[_PRESENT]]:
        _add_scaled(room[count * token_size :][:token_size], tokens[count], 1)
        count += 1
    _add_scaled(room[program[_CONTEXT] :][: program[_CONTEXT_SIZE]], context, 1)

    end = _HEADER_SIZE + _STEP_SIZE * program[_STEPS]
    weights = program[end:].view(np.float32)
    for start in range(_HEADER_SIZE, end, _STEP_SIZE):
        step = program[start : start + _STEP_SIZE]
        is_per_token = step[_TARGET + 1] != 0 or step[_FIRST + 1] != 0
        for token in range(count if is_per_token else 1):
            _run_step(step, token, weights, room)
    for slot in range(MAX_TOKENS * SLOTS):
        logits[slot] = room[program[_LOGITS] + slot]
    return float(room[program[_VALUE]])


@inner
def _run_step(step: Array, token: int, weights: Array, room: Array) -> None:
    target, first = room[_operand(step, _TARGET, token)], room[_operand(step, _FIRST, token)]
    if step[0] == _LINEAR:
        # Adding a whole row for each input needs no sum reordered, and skips the many zeros.
        layer = weights[step[_SECOND] :]
        _add_scaled(target, layer, 1)
        for index in range(len(first)):
            if first[index]:
                _add_scaled(target, layer[(1 + index) * len(target) :], first[index])
    elif step[0] == _RELU:
        for index in range(min(len(target), len(first))):
            target[index] = max(first[index], np.float32(0))
    else:
        factor = room[_operand(step, _SECOND, token)][0] if step[0] == _PRODUCT else 1
        _add_scaled(target, first, factor)


@inner
def _operand(step: Array, which: int, token: int) -> slice:
    start = step[which] + token * step[which + 1]
    return slice(start, start + step[which + 2])


@inner
def _add_scaled(target: Array, source: Array, factor: float) -> None:
    for index in range(min(len(target), len(source))):
        target[index] += np.float32(source[index]) * np.float32(factor)


@dataclass(frozen=True)
class _Slice:
    """A stand-in for a tensor: `width` floats of the room, for each token if it has a `stride`."""

    tape: "_Tape"
    start: int
    stride: int
    width: int

    def __getitem__(self, key: tuple[Any, ...]) -> "_Slice":
        """Some columns. The axes before them, and a new one, change nothing for one position."""
        columns = key[-1]
        if columns is None:
            return self
        if isinstance(columns, int):
            columns = slice(columns, columns + 1)
        return replace(self, start=self.start + columns.start, width=columns.stop - columns.start)

    def __add__(self, other: "_Slice") -> "_Slice":
        total = self.tape.new(self.width, bool(self.stride or other.stride))
        self.tape.note(_ADD, total, self)
        return self.tape.note(_ADD, total, other)

    def __mul__(self, column: "_Slice | float") -> "_Slice":
        tape = self.tape
        if not isinstance(column, _Slice):  # a constant is a layer with a bias and no inputs
            column = tape.linear(np.array([column]), np.empty((1, 0)), tape.new(0, False))
        return tape.note(_PRODUCT, tape.new(self.width, bool(self.stride)), self, column)

    def sum(self, token_axis: int) -> "_Slice":
        return self.tape.note(_ADD, self.tape.new(self.width, False), self)


class _Tape:
    def __init__(self) -> None:
        self.room = 0
        self.steps: list[list[int]] = []
        self.weights: list[Array] = []

    def new(self, width: int, per_token: bool) -> _Slice:
        start = self.room
        self.room += width * (MAX_TOKENS if per_token else 1)
        return _Slice(self, start, width if per_token else 0, width)

    def note(
        self, kind: int, target: _Slice, first: _Slice, second: _Slice | None = None
    ) -> _Slice:
        operands = target, first, second or first
        self.steps.append([kind, *(n for o in operands for n in (o.start, o.stride, o.width))])
        return target

    def linear(self, bias: Array, weight: Array, inputs: _Slice) -> _Slice:
        layer = _Slice(self, sum(map(len, self.weights)), 0, 0)
        self.weights += [bias, weight.T.ravel()]
        return self.note(_LINEAR, self.new(len(bias), bool(inputs.stride)), inputs, layer)

    def relu(self, inputs: _Slice) -> _Slice:
        return self.note(_RELU, inputs, inputs)
