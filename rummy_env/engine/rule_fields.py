"""The one table of rules that can vary.

Checking, the engine's state, the observation and the table's panel are all made from it.
"""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rummy_env._support.checks import brief, one_of, whole_number
from rummy_env.errors import RummyError

MAX_POINTS = 10_000  # an observation holds numbers up to 12,799
MAX_LIMIT = 1_000_000_000  # the engine counts turns and rounds in 32 bits

RESTOCKS = ("shuffle", "turn_over", "end")
SHUFFLE, TURN_OVER, END = range(3)
WAYS_OUT = ("empty", "knock")
EMPTY, KNOCK = range(2)


class RuleSpec(NamedTuple):
    """A rule is a flag, a choice, or a whole number that is its default or within its limits."""

    default: bool | int | str
    meaning: str
    low: int = 0
    high: int = 1
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: object) -> bool | int | str:
        if self.choices:
            spelt = "_".join(value.replace("-", " ").split()) if isinstance(value, str) else value
            return one_of(name, spelt, self.choices)
        if isinstance(self.default, bool):
            if not isinstance(value, bool | np.bool_):
                raise RummyError(f"{name} must be true or false, not {brief(value)}")
            return bool(value)
        is_default = isinstance(value, int | np.integer) and value == self.default
        return whole_number(name, value, 0 if is_default else self.low, self.high)

    def number(self, value: Any) -> int:
        """The value as the engine and an observation hold it."""
        return self.choices.index(value) if self.choices else int(value)

    def value(self, number: int) -> object:
        """The value that a number stands for. One that stands for none is left for `checked`."""
        if isinstance(self.default, bool):
            return bool(number)
        return self.choices[number] if number < len(self.choices) else number


def _rule(default: Any, meaning: str, low: int = 0, high: int = 1, of: tuple[str, ...] = ()) -> Any:
    spec = RuleSpec(default, meaning, low, len(of) - 1 if of else high, of)
    return dataclasses.field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class RuleFields:
    """A game's state has these too, so the engine's functions take either."""

    ace_high: bool = _rule(False, "Q-K-A is a run")
    rediscard: bool = _rule(True, "The card just taken from the pile may be discarded")
    meld_points: int = _rule(2, "Points for each card of a new meld", 0, MAX_POINTS)
    layoff_points: int = _rule(3, "Points for each card laid off", 0, MAX_POINTS)
    out_bonus: int = _rule(25, "Points for going out", 0, MAX_POINTS)
    target_score: int = _rule(0, "The score that wins a match; 0 plays one round", 0, MAX_POINTS)
    max_turns: int = _rule(200, "Turns in a round, counting every seat's", 1, MAX_LIMIT)
    max_rounds: int = _rule(100, "Rounds in a match", 1, MAX_LIMIT)

    # House rules, which need rummy-v1. Each takes one entry of its observation, so none may pass
    # 127. Add new ones at the end, with a default that changes nothing.
    hand_size: int = _rule(0, "Cards dealt to each seat; 0 is 10 for two, and 7 for more", 3, 10)
    ace_points: int = _rule(1, "What an ace left in a hand counts", 1, 50)
    rummy_multiplier: int = _rule(1, "Multiplies the other hands for going rummy", 1, 10)
    must_discard: bool = _rule(False, "A hand's last card must be discarded")
    meld_first: bool = _rule(False, "A player may lay off only after melding in this round")
    restock: str = _rule("shuffle", "What an empty stock leads to", of=RESTOCKS)
    going_out: str = _rule("empty", "Whether an empty hand or a knock ends a round", of=WAYS_OUT)
    knock_limit: int = _rule(0, "The most deadwood that may knock; 0 is gin only", 0, 10)
    undercut_bonus: int = _rule(0, "Points for a defender who undercuts a knock", 0, 127)
    wall: int = _rule(0, "The round is void when the stock is down to this many cards", 0, 10)
    first_offer: bool = _rule(False, "The first upcard is offered to each seat in turn")


RULE_SPECS: dict[str, RuleSpec] = {
    field.name: field.metadata["spec"] for field in dataclasses.fields(RuleFields)
}
HOUSE_RULES = tuple(RULE_SPECS)[tuple(RULE_SPECS).index("hand_size") :]


class Need(NamedTuple):
    """A rule that may leave its default only while another has a certain value."""

    rule: str
    other: str
    value: str
    fault: str


NEEDS = (
    Need("knock_limit", "going_out", "knock", 'knock_limit needs going_out = "knock"'),
    Need("undercut_bonus", "going_out", "knock", 'undercut_bonus needs going_out = "knock"'),
    Need("wall", "restock", "end", 'wall needs restock = "end"'),
    Need(
        "rummy_multiplier",
        "going_out",
        "empty",
        "rummy_multiplier has no meaning with knocking: every knock is made in one turn",
    ),
    Need(
        "meld_first",
        "going_out",
        "empty",
        "meld_first has no meaning with knocking: a knock always begins with a meld",
    ),
)
KNOCKING_PLAYERS = 2
