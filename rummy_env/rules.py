"""The rules that can vary, and the presets."""

import dataclasses
import numbers
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from rummy_env._support.checks import brief, one_of, unknown, whole_number
from rummy_env._support.files import looks_like_file, lower_keys, parse_toml, read_toml, shipped
from rummy_env.engine.rule_fields import (
    HOUSE_RULES,
    KNOCKING_PLAYERS,
    NEEDS,
    RULE_SPECS,
    RuleFields,
)
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.errors import RummyError

RULES_FORMAT = 1
_DEFAULTS = {name: spec.default for name, spec in RULE_SPECS.items()}
_OTHER_GAMES = {
    "joker|wild": "jokers and wild cards make",
    "deck|pack": "several decks make",
    "take|draw|pick": "taking several cards from the pile makes",
}


@dataclass(frozen=True)
class Rules(RuleFields):
    """A rule set. The defaults are the `basic` preset."""

    def __post_init__(self) -> None:
        for name, spec in RULE_SPECS.items():
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))
        for need in NEEDS:
            is_set = getattr(self, need.rule) != _DEFAULTS[need.rule]
            if is_set and getattr(self, need.other) != need.value:
                raise RummyError(need.fault)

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
        """A copy with these fields changed, which is checked."""
        for name in changes:
            for words, game in _OTHER_GAMES.items():
                if re.search(words, name.lower()):
                    raise RummyError(
                        f"the rule {brief(name)} is not supported: {game} another game"
                    )
            one_of("rule", name, RULE_SPECS)
        return dataclasses.replace(self, **lower_keys(changes))

    def to_dict(self) -> dict[str, Any]:
        """The rules as JSON values. A house rule is left out while it is at its default."""
        unset = set(HOUSE_RULES) - set(self.house_rules)
        return {name: value for name, value in vars(self).items() if name not in unset}

    @property
    def knocking(self) -> bool:
        """Whether rounds end by a knock, as in Gin."""
        return self.going_out == "knock"

    @property
    def house_rules(self) -> tuple[str, ...]:
        """The names of the house rules that are set. With any, the game is rummy-v1's."""
        return tuple(name for name in HOUSE_RULES if getattr(self, name) != _DEFAULTS[name])

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """A pickle from before a rule was added gets that rule's default."""
        vars(self).update(_DEFAULTS | saved)

    @property
    def name(self) -> str:
        """The preset that these rules equal, or `custom`."""
        return next((name for name, preset in PRESETS.items() if preset == self), "custom")


def checked_players(num_players: object, rules: Rules | None = None) -> int:
    if isinstance(num_players, numbers.Integral) and int(num_players) > MAX_PLAYERS:
        raise RummyError(
            f"num_players must be from 2 to {MAX_PLAYERS}, not {brief(num_players)}: "
            "five or more seats are not supported"
        )
    count = whole_number("num_players", num_players, 2, MAX_PLAYERS)
    if rules and rules.knocking and count != KNOCKING_PLAYERS:
        raise RummyError(f"knocking, as in Gin, is for two players, not {count}")
    return count


RulesLike: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]
"""Whatever `Rules.load` takes."""


def _preset(name: str) -> Rules:
    """Not through `read_toml`, whose decoder for people's files would slow every start."""
    text = (shipped("configs") / "rules" / f"{name}.toml").read_text("utf-8")
    return Rules.from_dict(parse_toml(text, name, RULES_FORMAT))


PRESETS: dict[str, Rules] = {name: _preset(name) for name in ("basic", "match", "printed", "gin")}
"""The rule sets that ship, by name."""
