"""Stages: parts of a run that are played differently, before the recipe's own game.

A learner can settle on the first habit that pays, such as knocking at once, and never meet the
positions in which another would. A stage makes it meet them.
"""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from rummy_env import Rules, RummyError
from rummy_env._support.checks import about, brief, one_of, real_number
from rummy_env._support.files import lower_keys
from rummy_env.engine.rule_fields import RULE_SPECS

FREELY, AT_ONCE, TO_GO_OUT = LAY_DOWNS = "freely", "at_once", "to_go_out"
_MOST_STAGES = 100


@dataclasses.dataclass(frozen=True)
class Stage:
    share: float = 1.0
    """Its part of the budget."""
    rules: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    """Changes to each of the recipe's rule sets."""
    lay_down: str = FREELY
    """When the learner may meld, lay off or knock."""

    def changed(self, rules: Rules) -> Rules:
        with about("stages"):
            return rules.replace(**self.rules)


def read_stages(given: object) -> tuple[Stage, ...]:
    if given is None:
        return ()
    if not isinstance(given, list | tuple) or len(given) > _MOST_STAGES:
        raise RummyError(
            f"stages must be a list of up to {_MOST_STAGES} tables, such as "
            f"[{{ share = 0.4, rules = {{ knock_limit = 0 }} }}], not {brief(given)}"
        )
    with about("stages"):
        stages = tuple(map(_read_stage, given))
    if math.fsum(stage.share for stage in stages) > 1 + 1e-9:
        raise RummyError("the shares of stages add up to more than 1")
    return stages


def stage_at(stages: Sequence[Stage], progress: float) -> int:
    """The number of the stage that a run is in. One past the last is the recipe's own game."""
    return sum(end <= progress for end in itertools.accumulate(stage.share for stage in stages))


def _read_stage(given: object) -> Stage:
    if not isinstance(given, Stage | Mapping):
        raise RummyError(f"a stage must be a table, not {brief(given)}")
    keys = lower_keys(vars(given) if isinstance(given, Stage) else given)
    for key in keys:
        one_of("key", key, vars(Stage()))
    if "share" not in keys:
        raise RummyError("each stage needs a share of the budget, such as share = 0.4")
    if not isinstance(changes := keys.get("rules", {}), Mapping):
        raise RummyError(f"a stage's rules must be a table of changes, not {brief(changes)}")
    return Stage(
        real_number("share", keys["share"], 0, 1),
        {
            name: RULE_SPECS[one_of("rule", name, RULE_SPECS)].checked(name, value)
            for name, value in lower_keys(changes).items()
        },
        one_of("lay_down", keys.get("lay_down", FREELY), LAY_DOWNS),
    )
