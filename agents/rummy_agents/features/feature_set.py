"""What every version of the features provides."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from rummy_agents.analysis.info_state import NO_MOVE
from rummy_agents.analysis.options import MAX_TOKENS, NEVER, SLOTS
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.devices import backend_of


class Features(NamedTuple):
    """A network's input, and the moves that it is to score."""

    tokens: Array
    """int8 [position, token, column]"""
    context: Array
    """float32 [position, column]"""
    options: Array
    """int16 [position, token, SLOTS]: the action that each slot stands for, or NO_MOVE."""
    counts: Array
    """[position]: how many options there are; NO_MOVE where the seat has no move to make."""

    @property
    def inputs(self) -> tuple[Array, ...]:
        return self.tokens, self.context

    def select(self, rows: Array | slice) -> "Features":
        return Features(*(array[rows] for array in self))


@dataclass(frozen=True)
class FeatureSet:
    version: int
    token_scale: tuple[int, ...]
    """The typical size of each of a token's columns."""
    context_size: int
    present: int
    """The token's column that is 1 for a card and 0 for padding."""
    prior: int
    """The context's column with the log-odds of winning that the scores alone suggest."""
    write: Callable[..., int]
    """The `per_game` function that fills one position's blank `Features`, and returns its count."""
    as_graph: Callable[[Any], tuple[Any, Any]] | None
    """The same tokens and context as ONNX tensors, from a `TensorInfoState`, if it has those."""
    sees_house_rules: bool = False
    sees_deadwood: bool = False

    @property
    def token_size(self) -> int:
        return len(self.token_scale)

    def of(
        self, observations: Array, masks: Array, patience: int | None, even_if_forced: bool = False
    ) -> Features:
        """Features from checked, contiguous int8 rows. Forced moves get none unless asked."""
        count, backend = len(observations), backend_of(observations)
        *arrays, counts = features = Features(
            backend.zeros((count, MAX_TOKENS, self.token_size), "int8"),
            backend.zeros((count, self.context_size), "float32"),
            backend.full((count, MAX_TOKENS, SLOTS), NO_MOVE, "int16"),
            backend.empty(count, "int64"),
        )
        turns = NEVER if patience is None else patience
        backend.run(self.write, observations, masks, turns, even_if_forced, *arrays, out=[counts])
        return features

    def longest_hand(self, tokens: Array) -> int:
        """How many tokens a network must read: those after are padding in every position."""
        return int(tokens[:, :, self.present].any(axis=0).sum())
