"""Everything that decides how a bot is trained."""

import dataclasses
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from rummy_agents import DIFFICULTIES, RULE_BOTS
from rummy_agents.bots.bot_file import TEMPERATURES
from rummy_env import PRESETS, Rules, RummyError
from rummy_env._support.checks import MAX_SEED, brief, one_of, real_number, unknown, whole_number
from rummy_env._support.files import looks_like_file, lower_keys, read_toml, shipped
from rummy_env.rules import checked_players

RECIPE_FORMAT = 1
PAST = "past"  # the opponent that is a snapshot of the learner
_OPTIMIZERS = ("muon", "adam")
_FROM_INIT = ("width", "summary_width", "depth", "patience")  # what a bot given as `init` brings

_Check: TypeAlias = Callable[[str, Any], Any]


def _setting(default: Any, check: _Check) -> Any:
    """A field that is checked, and may be None only if that is its default."""
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata={"check": check})
    return field(default=default, metadata={"check": check})


def _whole(low: int, high: int) -> _Check:
    return lambda name, value: whole_number(name, value, low, high)


def _number(low: float, high: float) -> _Check:
    return lambda name, value: real_number(name, value, low, high)


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise RummyError(f"{name} must be true or false, not {brief(value)}")
    return value


def _one_or_more(check: Callable[[Any], Any]) -> _Check:
    def check_all(name: str, value: Any) -> tuple[Any, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if not values:
            raise RummyError(f"{name} must not be empty")
        return tuple(check(each) for each in values)

    return check_all


def _bot_name(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise RummyError(f"{name} must be a bot's name or path, not {brief(value)}")
    return str(value).strip()


def _shares(name: str, value: Any) -> dict[str, float]:
    if not isinstance(value, Mapping):
        raise RummyError(f"{name} must be a table of bots and shares, such as {{ guide = 0.2 }}")
    shares = {}
    for key, share in value.items():
        bot = _bot_name("an opponent", key)
        bot = bot.lower() if bot.lower() in (PAST, *RULE_BOTS, *DIFFICULTIES) else bot
        shares[bot] = real_number(f"the share of {bot}", share, 0, 1)
    if math.fsum(shares.values()) > 1 + 1e-9:
        raise RummyError(f"the shares of {name} add up to more than 1")
    return {bot: share for bot, share in shares.items() if share}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The keys of a recipe file. docs/training.md says what each does."""

    # What is played: every pairing of these rule sets and table sizes.
    rules: tuple[Rules, ...] = _setting("basic", _one_or_more(Rules.load))
    players: tuple[int, ...] = _setting(2, _one_or_more(checked_players))
    opponents: Mapping[str, float] = _setting({PAST: 0.1, "guide": 0.1}, _shares)

    # The budget: one of the two. Steps make a run repeatable.
    minutes: float | None = _setting(None, _number(1e-4, 1e7))
    steps: int | None = _setting(None, _whole(1, 10**15))
    seed: int = _setting(0, _whole(0, MAX_SEED))
    threads: int | None = _setting(None, _whole(1, 1024))

    # The bot.
    init: str | None = _setting(None, _bot_name)
    width: int = _setting(48, _whole(1, 1024))
    summary_width: int = _setting(64, _whole(1, 2048))
    depth: int = _setting(1, _whole(1, 16))
    patience: int | None = _setting(None, _whole(0, 10**9))
    temperature: float = _setting(0.5, _number(*TEMPERATURES))

    # Each update's experience.
    games: int = _setting(512, _whole(1, 10**9))
    rollout: int = _setting(64, _whole(16, 10**6))
    gae_lambda: float = _setting(0.7, _number(0, 1))
    snapshot_every: int = _setting(20, _whole(1, 10**9))

    # Learning from it. Rates fall in a straight line over the budget.
    optimizer: str = _setting("muon", lambda name, value: one_of(name, value, _OPTIMIZERS))
    learning_rate: float = _setting(6e-3, _number(0, 1e30))
    minibatches: int = _setting(16, _whole(1, 10**4))
    train_share: float = _setting(0.4, _number(0.01, 1))
    clip: float = _setting(0.2, _number(0.001, 10))
    entropy: float = _setting(0.03, _number(0, 10))
    final_entropy: float = _setting(0.006, _number(0, 10))
    value_weight: float = _setting(2.0, _number(0, 1000))
    reading_weight: float = _setting(1.0, _number(0, 1000))
    critic_sees_hands: bool = _setting(True, _flag)

    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):
            value = getattr(self, setting.name)
            if value is not None or setting.default is not None:
                checked = setting.metadata["check"](setting.name, value)
                object.__setattr__(self, setting.name, checked)
        if self.minutes and self.steps:
            raise RummyError("give a budget in minutes or in steps, not both")
        if not self.minutes and not self.steps:
            object.__setattr__(self, "minutes", 10.0)
        if self.games < len(self.settings):
            raise RummyError(f"games must be at least {len(self.settings)}, one for each setting")

    @classmethod
    def load(cls, source: "RecipeLike") -> "Recipe":
        """A recipe from a shipped one's name, a TOML file, a mapping of keys, or a `Recipe`."""
        if isinstance(source, Recipe):
            return source
        if isinstance(source, Mapping):
            return cls()._with(lower_keys(source))
        path = _recipe_path(source)
        values = read_toml(path, RECIPE_FORMAT)
        try:
            return cls()._with(_beside(path.parent, values))
        except RummyError as error:
            raise RummyError(f"{path}: {error}") from None

    def replace(self, /, **changes: Any) -> "Recipe":
        """A copy with the changes that are not None. A new budget replaces the old."""
        return self._with({key: value for key, value in changes.items() if value is not None})

    def _with(self, changes: dict[str, Any]) -> "Recipe":
        for key in changes:
            if key not in vars(self):
                raise unknown("recipe key", key, vars(self))
        if changes.keys() & {"minutes", "steps"}:
            changes = {"minutes": None, "steps": None} | changes
        return dataclasses.replace(self, **changes)

    @property
    def settings(self) -> list[tuple[Rules, int]]:
        return [(rules, players) for rules in self.rules for players in self.players]

    def to_dict(self) -> dict[str, Any]:
        """JSON values that `load` reads back."""
        rules = [each.name if each.name in PRESETS else each.to_dict() for each in self.rules]
        return vars(self) | {"rules": rules, "players": list(self.players)}


RecipeLike: TypeAlias = Recipe | str | os.PathLike[str] | Mapping[str, Any]


def continued(stored: Recipe, config: RecipeLike | None, /, **changes: Any) -> Recipe:
    """The recipe for a resumed run. Keys may be given again, but only these few may change."""
    asked = (stored if config is None else Recipe.load(config)).replace(**changes)
    free = {"minutes": asked.minutes, "steps": asked.steps, "threads": asked.threads}
    exempt = {*free, *(_FROM_INIT if stored.init else ())}
    for key, value in stored.to_dict().items():
        if key not in exempt and asked.to_dict()[key] != value:
            raise RummyError(
                f"a resumed run keeps its recipe, in which {key} is {brief(value)}: "
                "to change that, start a new run from this one with --init"
            )
    return stored.replace(**free)


def _recipe_path(source: str | os.PathLike[str]) -> Path:
    """The file that a shipped recipe's name, or a path, stands for."""
    recipes = {path.stem: path for path in sorted((shipped("configs") / "recipes").glob("*.toml"))}
    if isinstance(source, str) and source.strip().lower() in recipes:
        return recipes[source.strip().lower()]
    if not isinstance(source, str | os.PathLike) or not looks_like_file(source):
        raise unknown("recipe", source, recipes)
    return Path(source)


def _beside(folder: Path, values: dict[str, Any]) -> dict[str, Any]:
    """Let a recipe file name the rule files and bots that lie beside it."""

    def found(name: Any) -> Any:
        is_path = isinstance(name, str) and looks_like_file(name.strip())
        return str(folder / name.strip()) if is_path and (folder / name.strip()).exists() else name

    for key in values.keys() & {"rules", "init", "opponents"}:
        value = values[key]
        if isinstance(value, list):
            values[key] = [found(each) for each in value]
        elif isinstance(value, dict) and key == "opponents":
            values[key] = {found(bot): share for bot, share in value.items()}
        else:
            values[key] = found(value)
    return values
