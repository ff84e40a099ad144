"""The rules that can vary, and the two presets."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from rummy_env._support.checks import brief, one_of, unknown, whole_number
from rummy_env._support.files import looks_like_file, lower_keys, parse_toml, read_toml, shipped
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.errors import RummyError

RULES_FORMAT = 1
MAX_POINTS = 10_000  # an observation holds numbers up to 12,799
MAX_LIMIT = 1_000_000_000  # the engine counts turns and rounds in 32 bits


@dataclass(frozen=True)
class Rules:
    """A rule set. The defaults are the `basic` preset."""

    ace_high: bool = False
    """Whether Q-K-A is a run."""
    rediscard: bool = True
    """Whether the card just taken from the discard pile may be discarded."""
    meld_points: int = 2
    """For each card of a new meld."""
    layoff_points: int = 3
    """For each card laid off."""
    out_bonus: int = 25
    """For going out."""
    target_score: int = 0
    """The game runs until someone reaches it; 0 plays one round."""
    max_turns: int = 200
    """Turns in a round, all seats counted. Players could pass a discard to and fro for ever."""
    max_rounds: int = 100
    """Rounds in a game with a target."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in ("ace_high", "rediscard"):
                if not isinstance(value, bool | np.bool_):
                    raise RummyError(f"{name} must be true or false, not {brief(value)}")
                value = bool(value)
            elif name in ("max_turns", "max_rounds"):
                value = whole_number(name, value, 1, MAX_LIMIT)
            else:
                value = whole_number(name, value, 0, MAX_POINTS)
            object.__setattr__(self, name, value)

    @classmethod
    def load(cls, source: "RulesLike") -> "Rules":
        """Rules from a preset's name, a TOML file, a mapping of fields, or a `Rules`."""
        if isinstance(source, Rules):
            return source
        if isinstance(source, Mapping):
            return cls.from_dict(source)
        if isinstance(source, str) and source.strip().lower() in PRESETS:
            return PRESETS[source.strip().lower()]
        if not isinstance(source, str | os.PathLike) or not looks_like_file(source):
            raise unknown("rules", source, PRESETS)
        values = read_toml(source, RULES_FORMAT)
        if not values:
            raise RummyError(f"{source} holds no rules")
        try:
            return cls.from_dict(values)
        except RummyError as error:
            raise RummyError(f"{source}: {error}") from None

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """Fields left out are those of `preset`, which is `basic` unless given."""
        changes = lower_keys(values)
        if "preset" not in changes:
            return cls().replace(**changes)
        preset = one_of("preset", changes.pop("preset"), PRESETS)
        return PRESETS[preset].replace(**changes)

    def replace(self, /, **changes: Any) -> "Rules":
        for name in changes:
            one_of("rule", name, vars(self))
        return dataclasses.replace(self, **lower_keys(changes))

    def to_dict(self) -> dict[str, Any]:
        """The rules as JSON values. One added since format 1 is left out while at its default."""
        return {
            name: value
            for name, value in vars(self).items()
            if name in _ALWAYS_WRITTEN or value != getattr(Rules, name)
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """A pickle from before a rule was added gets that rule's default."""
        vars(self).update(vars(Rules()) | saved)

    @property
    def name(self) -> str:
        """The preset that these rules equal, or `custom`."""
        return next((name for name, preset in PRESETS.items() if preset == self), "custom")


def checked_players(num_players: object) -> int:
    return whole_number("num_players", num_players, 2, MAX_PLAYERS)


_NAMES = [field.name for field in dataclasses.fields(Rules)]
_ALWAYS_WRITTEN = _NAMES[: _NAMES.index("max_rounds") + 1]

RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]


def _preset(name: str) -> Rules:
    """Not through `read_toml`, whose decoder for people's files would slow every start."""
    text = (shipped("configs") / "rules" / f"{name}.toml").read_text("utf-8")
    return Rules.from_dict(parse_toml(text, name, RULES_FORMAT))


PRESETS: dict[str, Rules] = {name: _preset(name) for name in ("basic", "match")}
