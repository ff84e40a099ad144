"""`python_rummy`: our engine as an OpenSpiel game."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyspiel

from rummy_agents.openspiel.chance_game import FIRST_STARTER, Opening
from rummy_agents.openspiel.state import InformationStateObserver, Observer, RummyState
from rummy_env import NUM_ACTIONS, Rules, RulesLike, RummyError
from rummy_env._support.checks import brief, whole_number
from rummy_env.engine.bits import CARDS
from rummy_env.engine.rewards import share_of_others
from rummy_env.engine.rule_fields import MAX_LIMIT
from rummy_env.engine.state import MAX_PLAYERS
from rummy_env.rules import checked_players

NAME = "python_rummy"
_DEFAULTS = {"rules": "basic", "changes": "", "players": 2, "round": 1, "scores": ""}
_LONGEST = 2**30 - 1  # OpenSpiel adds two such lengths in 32 bits

_GAME_TYPE = pyspiel.GameType(
    short_name=NAME,
    long_name="Python Rummy",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def register() -> None:
    """Make `pyspiel.load_game("python_rummy", {"rules": "basic"})` work. Twice does no harm."""
    if NAME not in pyspiel.registered_names():
        pyspiel.register_game(_GAME_TYPE, RummyGame)


def load_game(
    rules: RulesLike = "basic", num_players: int = 2, *, round: int = 1, scores: Sequence[int] = ()
) -> Any:
    """Register `python_rummy` and load it, for rules in any form.

    Args:
        rules: A preset's name, a TOML file, a mapping or a `Rules`.
        num_players: The seats at the table.
        round: The round of a match that it begins with.
        scores: Each seat's total before that round. They are zeros if left out.

    Returns:
        A `pyspiel.Game`, whose string holds the rules and so loads it again anywhere.
    """
    register()
    rules = Rules.load(rules)
    preset = "basic" if rules.name == "custom" else rules.name
    usual = vars(Rules.load(preset))
    changes = (f"{name}:{value}" for name, value in vars(rules).items() if value != usual[name])
    parameters = {
        "rules": preset,
        "changes": " ".join(changes).lower(),
        "players": checked_players(num_players, rules),
        "round": whole_number("round", round, 1, MAX_LIMIT),
        "scores": " ".join(map(str, scores)),
    }
    return pyspiel.load_game(NAME, parameters)


class RummyGame(pyspiel.Game):  # type: ignore[misc]
    """A round or a match. The winner gets 1, and the others share -1."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        parameters = _DEFAULTS | dict(params or {})
        opening = _opening(parameters)
        rules, players = opening.rules, opening.num_players
        # A turn has one draw and one discard. Besides those come passes, and cards laid down.
        round_length = 2 * rules.max_turns + players + CARDS
        info = pyspiel.GameInfo(
            num_distinct_actions=NUM_ACTIONS,
            max_chance_outcomes=FIRST_STARTER + players,
            num_players=players,
            min_utility=share_of_others(1.0, players),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=min(round_length * _most_rounds(rules), _LONGEST),
        )
        super().__init__(_GAME_TYPE, info, parameters)
        self.opening = opening

    def new_initial_state(self) -> RummyState:
        return RummyState(self)

    def max_chance_nodes_in_history(self) -> int:
        """Each turn has at most one, and a deal has fewer than there are cards."""
        return int(self.max_game_length())

    def make_py_observer(
        self, iig_obs_type: Any = None, params: Mapping[str, Any] | None = None
    ) -> Observer | InformationStateObserver:
        # Given no type, OpenSpiel passes the parameters in its place.
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not isinstance(kind, pyspiel.IIGObservationType):
            raise RummyError(f"{NAME}'s observers take no parameters")
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise RummyError(f"{NAME} is observed as one seat sees it: the table and its own cards")
        return InformationStateObserver() if kind.perfect_recall else Observer(self.opening)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling would lose `opening`."""
        return _unpickled, (self.get_parameters(),)


def _unpickled(parameters: dict[str, Any]) -> Any:
    register()
    return pyspiel.load_game(NAME, parameters)


def _opening(parameters: Mapping[str, Any]) -> Opening:
    rules = Rules.load(parameters["rules"]).replace(**_changes(parameters["changes"]))
    players = checked_players(parameters["players"], rules)
    scores = [*map(_value, parameters["scores"].split())] or [0] * players
    if len(scores) != players:
        raise RummyError(f"scores must be {players} numbers, not {brief(parameters['scores'])}")
    return Opening(
        rules,
        whole_number("round", parameters["round"], 1, _most_rounds(rules)),
        tuple(whole_number("a score", score, 0, MAX_LIMIT) for score in scores),
    )


def _changes(text: str) -> dict[str, object]:
    """Not `rule=value`, since OpenSpiel's game strings give `=` and `,` meanings of their own."""
    changes = [change.partition(":") for change in text.split()]
    if not all(name and value for name, _, value in changes):
        raise RummyError(f"changes must be like 'target_score:0 ace_high:true', not {brief(text)}")
    return {name: _value(value) for name, _, value in changes}


def _value(text: str) -> object:
    if text.isdecimal() and len(text) <= len(str(MAX_LIMIT)):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _most_rounds(rules: Rules) -> int:
    return rules.max_rounds if rules.target_score else 1
