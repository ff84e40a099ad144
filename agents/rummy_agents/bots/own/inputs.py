"""What a network of one's own is given."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rummy_agents.bots.learned.network_bot import as_options, resized
from rummy_agents.features.v3.analysis import analysis_of
from rummy_env import OBSERVATION_SIZES
from rummy_env._support.arrays import Array

MOVE_SETS = ("sensible", "legal")


@dataclass(frozen=True)
class NetworkInputs:
    """The argument of a network's `forward`: torch tensors, with a row for each position.

    `inputs["cards"]` is the same as `inputs.cards`.
    """

    observation: Any
    """float32 [batch, observation size]: each entry over its highest value, so from 0 to 1."""
    action_mask: Any
    """bool [batch, 563]: the moves to choose among. Other logits are ignored."""
    cards: Any
    """float32 [batch, 52, len(CARD_COLUMNS)], as from `analyse`."""
    summary: Any
    """float32 [batch, len(SUMMARY_COLUMNS)], as from `analyse`."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


class OwnFeatures(NamedTuple):
    """The inputs as arrays, with the observation still int8, and the moves to be scored."""

    observation: Array
    action_mask: Array
    cards: Array
    summary: Array
    options: Array
    """int16 [position, action]: the action, or NO_MOVE."""
    counts: Array

    @classmethod
    def of(cls, observations: Array, masks: Array, moves: str, version: int) -> "OwnFeatures":
        """From checked, contiguous int8 rows, for a network of this environment version."""
        cards, summary, sensible = analysis_of(observations, masks)
        allowed = (sensible if moves == "sensible" else masks) != 0
        seen = resized(observations, OBSERVATION_SIZES[version])
        return cls(seen, allowed, cards, summary, as_options(allowed), allowed.sum(1))

    @property
    def inputs(self) -> tuple[Array, ...]:
        return self.observation, self.action_mask, self.cards, self.summary

    def select(self, rows: Array | slice) -> "OwnFeatures":
        return OwnFeatures(*(array[rows] for array in self))
