"""The environment's versions. They differ only in how much an observation holds."""

from rummy_env._support.checks import whole_number
from rummy_env.errors import RummyError
from rummy_env.rules import Rules

ENV_IDS = "rummy-v0", "rummy-v1"
"""Each environment version's name."""
ENV_ID = ENV_IDS[0]
"""The first version's name."""


def checked_version(version: int | None, rules: Rules) -> int:
    """The version asked for, or with None the earliest whose observation tells these rules."""
    if version is None:
        return 1 if rules.house_rules else 0
    version = whole_number("version", version, 0, len(ENV_IDS) - 1)
    if version == 0 and rules.house_rules:
        raise RummyError(
            f"rummy-v0 has no place for {', '.join(rules.house_rules)}: ask for rummy-v1, "
            "which in Gymnasium is Rummy-v1"
        )
    return version
