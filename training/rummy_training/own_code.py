"""A user's function as a recipe holds it: by its name, `module:function`."""

import sys

from rummy_agents.bots.importing import FACTORY_NAME, import_factory
from rummy_env import RummyError
from rummy_env._support.checks import brief
from rummy_env.own_reward import RewardLike


def name_of(what: str, function: object) -> str:
    """The name by which a function or a class is imported again."""
    module, name = (getattr(function, key, "") for key in ("__module__", "__name__"))
    is_found = getattr(sys.modules.get(module), name, None) is function
    if not is_found or not FACTORY_NAME.fullmatch(f"{module}:{name}"):
        raise RummyError(
            f"a run stores {what} by name, so give a function that is defined at the top of a "
            f"module, or its MODULE:FUNCTION, not {brief(function)}"
        )
    return f"{module}:{name}"


def imported_reward(reward: str) -> RewardLike:
    """A recipe's reward as the environments take it."""
    if not FACTORY_NAME.fullmatch(reward):
        return reward
    function: RewardLike = import_factory(reward)
    if not callable(function):
        raise RummyError(f"reward {reward} must be a function of a Step, not {brief(function)}")
    return function
