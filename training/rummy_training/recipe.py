"""Everything that decides how a bot is trained."""

import dataclasses
import json
import math
import os
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeAlias

from pydantic import (
    BeforeValidator,
    PlainValidator,
    StrictBool,
    TypeAdapter,
    ValidationInfo,
    create_model,
)

from rummy_agents import LEARNED_BOTS, RULE_BOTS
from rummy_agents.bots.importing import FACTORY_NAME, NETWORK_AND_PATH
from rummy_agents.bots.learned.goals import GOALS, goal_of
from rummy_agents.bots.learned.network import TEMPERATURES
from rummy_agents.bots.own.inputs import MOVE_SETS
from rummy_env import PRESETS, Rules, RummyError
from rummy_env._support.checks import MAX_SEED, brief, one_of, real_number, unknown, whole_number
from rummy_env._support.validation import validated
from rummy_env.engine.rewards import REWARDS
from rummy_env.rules import checked_players
from rummy_training.own_code import name_of
from rummy_training.recipe_files import Layer, blaming, layers_of
from rummy_training.stages import Stage, read_stages

PAST = "past"  # the opponent that is a snapshot of the learner
BUILT_IN_BOTS = (PAST, *RULE_BOTS, *LEARNED_BOTS)

CONDITIONS: dict[str, Callable[["Recipe"], bool]] = {
    "single_rounds": lambda run: (
        run.reward == "win" and all(goal == "round" for goal, _ in run.goals)
    ),
    "knocking": lambda run: all(rules.knocking for rules in run.rules),
    "from_nothing": lambda run: not run.init and not run.network,
}
"""What a `[when.NAME]` table may ask about a run. A condition sees only `_DECIDING_KEYS`."""
_DECIDING_KEYS = ("rules", "players", "reward", "init", "network")


# Pydantic's own numbers would either take `true` for 1, or refuse NumPy's.
def _whole(low: int, high: int) -> PlainValidator:
    return PlainValidator(lambda value, key: whole_number(str(key.field_name), value, low, high))


def _number(low: float, high: float) -> PlainValidator:
    return PlainValidator(lambda value, key: real_number(str(key.field_name), value, low, high))


def _choice(what: str, choices: tuple[str, ...]) -> PlainValidator:
    return PlainValidator(lambda value: one_of(what, value, choices))


def _one_or_more(value: object, key: ValidationInfo) -> object:
    if isinstance(value, list | tuple) and not value:
        raise RummyError(f"{key.field_name} must not be empty")
    return value if isinstance(value, list | tuple) else [value]


def _bot_name(what: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise RummyError(f"{what} must be a bot's name or path, not {brief(value)}")
    name = str(value).strip()
    return name.lower() if name.lower() in BUILT_IN_BOTS else name


def _rival(value: object) -> str:
    if (name := _bot_name("eval_against", value)) == PAST:
        raise RummyError("eval_against needs bots that stay the same, which `past` does not")
    return name


def _network_name(value: object) -> str:
    if not isinstance(value, str) or not FACTORY_NAME.fullmatch(value.strip()):
        raise RummyError(
            f"network must be MODULE:FACTORY, such as my_nets:Net for the class Net in my_nets.py, "
            f"not {brief(value)}"
        )
    return value.strip()


def _reward_name(value: object) -> str:
    """A function is only named here. It is imported when a run that the user asked for starts."""
    if callable(value):
        return name_of("its reward", value)
    if isinstance(value, str) and FACTORY_NAME.fullmatch(value.strip()):
        return value.strip()
    try:
        return one_of("reward", value, REWARDS)
    except RummyError as error:
        raise RummyError(
            f"{error}, or MODULE:FUNCTION, such as my_rewards:eager for eager in my_rewards.py"
        ) from None


def _arguments(value: object) -> dict[str, Any]:
    """As a bot file will give them back, so that the factory is always called alike."""
    try:
        if isinstance(value, Mapping):
            return dict(json.loads(json.dumps(dict(value), allow_nan=False)))
    except (TypeError, ValueError):
        pass
    raise RummyError(
        f"network_arguments must be a table of numbers, text, lists and tables, not {brief(value)}"
    )


def _shares(value: object) -> dict[str, float]:
    if not isinstance(value, Mapping):
        raise RummyError("opponents must be a table of bots and shares, such as { guide = 0.2 }")
    shares = {}
    for key, share in value.items():
        bot = _bot_name("an opponent", key)
        shares[bot] = real_number(f"the share of {bot}", share, 0, 1)
    if math.fsum(shares.values()) > 1 + 1e-9:
        raise RummyError("the shares of opponents add up to more than 1")
    return {bot: share for bot, share in shares.items() if share}


_Rules: TypeAlias = Annotated[Rules, PlainValidator(Rules.load)]
_Rivals: TypeAlias = Annotated[
    tuple[Annotated[str, PlainValidator(_rival)], ...], BeforeValidator(_one_or_more)
]
_Players: TypeAlias = Annotated[int, PlainValidator(checked_players)]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """The keys of a recipe file, checked when it is made."""

    rules: Annotated[tuple[_Rules, ...], BeforeValidator(_one_or_more)] = "basic"  # type: ignore[assignment]
    """One or more presets, rule files or tables of rules."""
    players: Annotated[tuple[_Players, ...], BeforeValidator(_one_or_more)] = 2  # type: ignore[assignment]
    """One or more table sizes. Each pairing with `rules` gets an equal share of the games."""
    opponents: Annotated[Mapping[str, float], PlainValidator(_shares)] = dataclasses.field(
        default_factory=lambda: {PAST: 0.1, "guide": 0.1}
    )
    """Each bot's share of the games. The rest are self-play."""
    reward: Annotated[str, PlainValidator(_reward_name)] = "win"
    """`win` for the game, `points` for each round's margin, or `module:function` of a `Step`."""
    stages: Annotated[tuple[Stage, ...], PlainValidator(read_stages)] = ()
    """The first parts of the run, each with a `share` of the budget, and `rules` or `lay_down`."""

    minutes: Annotated[float, _number(1e-4, 1e7)] | None = None
    """The budget in time: 10 if neither budget is given."""
    steps: Annotated[int, _whole(1, 10**15)] | None = None
    """The budget in decisions, which makes a run repeatable."""
    seed: Annotated[int, _whole(0, MAX_SEED)] = 0
    """Decides the first weights and every deal."""
    threads: Annotated[int, _whole(1, 1024)] | None = None
    """Threads for torch: up to 4 if left out."""

    init: Annotated[str, PlainValidator(lambda value: _bot_name("init", value))] | None = None
    """A learned bot to start from, which brings its own shape."""
    network: Annotated[str, PlainValidator(_network_name)] | None = None
    """`module:factory` for a torch module to train, in place of the built-in network."""
    network_arguments: Annotated[Mapping[str, Any], PlainValidator(_arguments)] = dataclasses.field(
        default_factory=dict
    )
    """The factory's keyword arguments."""
    moves: Annotated[str, _choice("kind of moves", MOVE_SETS)] = "sensible"
    """What that network chooses among: the `sensible` moves of `analyse`, or all `legal` ones."""
    init_goal: (
        Annotated[str, PlainValidator(lambda goal: one_of("init_goal", goal, GOALS))] | None
    ) = None
    """Start from the network of `init` for a `round` or a `match`, and keep its last layer."""
    width: Annotated[int, _whole(1, 1024)] = 48
    """The network's units for each card."""
    summary_width: Annotated[int, _whole(1, 2048)] = 64
    """The network's units for the whole position."""
    depth: Annotated[int, _whole(1, 16)] = 1
    """How often the cards and the summary inform each other."""
    patience: Annotated[int, _whole(0, 10**9)] | None = None
    """If set, the bot discards only loose cards, and lays down all it can after this many turns."""
    temperature: Annotated[float, _number(*TEMPERATURES)] = 0.5
    """Divides the saved bot's logits: lower is more decisive."""

    games: Annotated[int, _whole(1, 10**9)] = 512
    """Games that each rank plays at once."""
    rollout: Annotated[int, _whole(16, 10**6)] = 64
    """Moves in each game between updates."""
    gae_lambda: Annotated[float, _number(0, 1)] = 0.7
    """Lower trusts the critic more, and the luck of the later cards less."""
    snapshot_every: Annotated[int, _whole(1, 10**9)] = 20
    """Updates between snapshots for the `past` opponent."""

    optimizer: Annotated[str, _choice("optimizer", ("muon", "adam"))] = "muon"
    """`muon` or `adam`."""
    learning_rate: Annotated[float, _number(0, 1e30)] = 6e-3
    """Falls in a straight line to zero over the budget."""
    minibatches: Annotated[int, _whole(1, 10**4)] = 16
    """Gradient steps in an update, which is one epoch."""
    train_share: Annotated[float, _number(0.01, 1)] = 0.4
    """The share of decisions that are trained on."""
    clip: Annotated[float, _number(0.001, 10)] = 0.2
    """PPO's bound on the change in a move's probability."""
    entropy: Annotated[float, _number(0, 10)] = 0.03
    """The weight of the entropy bonus at the start."""
    final_entropy: Annotated[float, _number(0, 10)] = 0.006
    """The weight of the entropy bonus at the end of the budget."""
    value_weight: Annotated[float, _number(0, 1000)] = 2.0
    """The weight of the critic's loss."""
    reading_weight: Annotated[float, _number(0, 1000)] = 1.0
    """The weight of the auxiliary loss for guessing at other hands."""
    critic_sees_hands: StrictBool = True
    """Whether the critic is told about hidden cards. The policy never is."""
    critic_prior: Annotated[float, _number(0, 10)] = 0.0
    """What a new critic first takes a loose card to cost, in log-odds. Not used with `init`."""

    eval_every: Annotated[int, _whole(1, 10**15)] = 250_000
    """Steps between the run's evaluations of itself. The first and last update get one too."""
    eval_deals: Annotated[int, _whole(0, 10**7)] = 500
    """Deals against each rival, shared among the settings. With 0 there are no evaluations."""
    eval_against: _Rivals | None = None
    """The rivals: if left out, the opponents other than `past`, or else `guide`."""
    checkpoint_every: Annotated[int, _whole(1, 10**15)] | None = None
    """Steps between the bots that are kept in `checkpoints/`. The last update gets one too."""

    def __post_init__(self) -> None:
        vars(self).update(validated(_KEYS, vars(self), prefixed=False))
        if self.minutes and self.steps:
            raise RummyError("give a budget in minutes or in steps, not both")
        if not self.minutes and not self.steps:
            vars(self).update(minutes=10.0)
        for rules, players in self.settings:
            checked_players(players, rules)
        if self.games < len(self.settings):
            raise RummyError(f"games must be at least {len(self.settings)}, one for each setting")
        if not self.network and (named := NETWORK_AND_PATH.fullmatch(self.init or "")):
            vars(self).update(network=named["network"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A recipe that was pickled before a key was added gets that key's default."""
        type(self).__init__(self, **state)

    @classmethod
    def load(cls, source: "RecipeLike", changes: Mapping[str, Any] | None = None) -> "Recipe":
        """Read a recipe, with all that it extends and the `when` tables that apply.

        Args:
            source: A shipped recipe's name, a TOML file, a mapping of keys, or a `Recipe`.
            changes: As for `override`, but they also count when the `when` tables are chosen.
        """
        changes = changes or {}
        if isinstance(source, Recipe):
            return source.override(changes) if changes else source
        layers = layers_of(source)
        recipe, run = cls(), _deciding_recipe(layers, changes)
        for layer in layers:
            with blaming(layer.file):
                changed = recipe._with(layer.keys)  # checks a table even where it does not apply
                if _applies(layer, run):
                    recipe = changed
        return recipe.override(changes)

    def replace(self, /, **changes: Any) -> "Recipe":
        """A copy with the changes that are not None. A new budget replaces the old."""
        return self._with({key: value for key, value in changes.items() if value is not None})

    def override(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with these values, None included. `table.entry` changes one entry of a table."""
        values: dict[str, Any] = {}
        # Whole tables come first, and then a preset, so that neither undoes a change of one entry.
        for path in sorted(changes, key=lambda path: ("." in path, not _is_preset(path))):
            key, entry, value = _key_of(path), path.strip().partition(".")[2], changes[path]
            if _is_preset(path):
                preset = Rules.load({"preset": value})
                if key in values and Recipe(rules=values[key]).rules != (preset,):
                    raise RummyError("rules and rules.preset each name the rules: give only one")
                values[key] = preset
            elif entry:
                table = values.get(key, getattr(self, key, None))
                values[key] = _with_entry(key, table, entry, value)
            elif key in values:
                raise RummyError(f"{key} is given twice")
            else:
                values[key] = value
        return self._with(values)

    def _with(self, changes: dict[str, Any]) -> "Recipe":
        for key in changes:
            if key not in vars(self):
                raise unknown("recipe key", key, vars(self))
        if changes.keys() & {"minutes", "steps"}:
            changes = {"minutes": None, "steps": None} | changes
        return dataclasses.replace(self, **changes)

    @property
    def settings(self) -> list[tuple[Rules, int]]:
        """Every pairing of rules and a table size."""
        return [(rules, players) for rules in self.rules for players in self.players]

    @property
    def has_own_reward(self) -> bool:
        """Whether `reward` names a function."""
        return self.reward not in REWARDS

    @property
    def objective(self) -> str:
        """What the bot's value foresees: `points`, or under any other reward, `win`."""
        return "win" if self.has_own_reward else self.reward

    @property
    def goals(self) -> tuple[tuple[str, int], ...]:
        """The pairs of a goal and a table size that the bot is trained for."""
        return tuple({(goal_of(rules, self.reward), size): None for rules, size in self.settings})

    @property
    def rivals(self) -> list[str]:
        """The bots that the run evaluates itself against."""
        named = self.eval_against or [name for name in self.opponents if name != PAST] or ["guide"]
        return list(dict.fromkeys(named)) if self.eval_deals else []

    def to_dict(self) -> dict[str, Any]:
        """JSON values that `load` reads back."""
        rules = [each.name if each.name in PRESETS else each.to_dict() for each in self.rules]
        rivals = self.eval_against and list(self.eval_against)
        lists = {"rules": rules, "players": list(self.players), "eval_against": rivals}
        return vars(self) | lists | {"stages": [dataclasses.asdict(each) for each in self.stages]}


RecipeLike: TypeAlias = Recipe | str | os.PathLike[str] | Mapping[str, Any]

# The recipe stays a plain dataclass, so that making one raises `RummyError` and not pydantic's.
_KEYS = TypeAdapter(create_model("Keys", **Recipe.__annotations__))


def _deciding_recipe(layers: list[Layer], changes: Mapping[str, Any]) -> Recipe:
    """What the conditions are asked about: the deciding keys, as the run will have them."""
    recipe = Recipe()
    for layer in layers:
        deciding = {key: layer.keys[key] for key in _DECIDING_KEYS if key in layer.keys}
        with blaming(layer.file):
            if deciding and layer.conditions:
                raise RummyError(
                    f"a `when` table cannot set {min(deciding)}, which decides what tables apply"
                )
            recipe = recipe._with(deciding)
    return recipe.override({k: v for k, v in changes.items() if _key_of(k) in _DECIDING_KEYS})


def _applies(layer: Layer, run: Recipe) -> bool:
    names = [one_of("condition", name, CONDITIONS) for name in layer.conditions]
    return all(CONDITIONS[name](run) for name in names)


def _key_of(path: str) -> str:
    return path.strip().partition(".")[0].lower()


def _is_preset(path: str) -> bool:
    return path.strip().lower() == "rules.preset"


def _with_entry(key: str, table: Any, entry: str, value: Any) -> Any:
    if key == "rules":
        rule_sets = table if isinstance(table, list | tuple) else [table]
        return [
            Rules.load(Rules.load(each).to_dict() | {entry.lower(): value}) for each in rule_sets
        ]
    if not isinstance(table, Mapping):
        raise unknown("table", key, ("opponents", "network_arguments", "rules"))
    return {**table, entry: value}
