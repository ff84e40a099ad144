"""Turning a function that chooses sentences into a table, which JavaScript can look them up in.

House rules combine in millions of ways, too many to try. So the function is run on stand-ins that
each hold several possible values. When it asks something on which those disagree, it is run again
for each answer. A number that it only prints is left in the sentence as a blank, `{name}`.
"""

import graphlib
import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")
Values: TypeAlias = tuple[Any, ...]
Speaker: TypeAlias = Callable[[dict[str, Any]], Iterable[Hashable]]


class Question(NamedTuple):
    """A condition on one fact. A value that is in none of the branches fails it."""

    fact: str
    branches: tuple[tuple[Values, "Condition"], ...]


Condition: TypeAlias = Question | bool


class Row(NamedTuple):
    said: Hashable
    when: Condition


def tabulate(speak: Speaker, facts: Mapping[str, Sequence[Any]]) -> list[Row]:
    """All that `speak` may say, in the order in which it says it.

    Args:
        speak: From facts by name to what it says of them, with nothing said twice. It may test,
            compare, look up and format a fact. Arithmetic on one raises `TypeError`.
        facts: Every value that each fact may have.
    """
    order: graphlib.TopologicalSorter[Hashable] = graphlib.TopologicalSorter()

    def explore(possible: dict[str, Values]) -> dict[Hashable, Condition]:
        try:
            said = list(speak({name: _Unknown(name, values) for name, values in possible.items()}))
        except _UndecidedError as fork:
            branches = {values: explore(possible | {fork.fact: values}) for values in fork.groups}
            everything = dict.fromkeys(itertools.chain(*branches.values()))
            return {words: _condition(words, fork.fact, branches) for words in everything}
        for place, words in enumerate(said):
            order.add(words, *said[:place][-1:])
        return dict.fromkeys(said, True)

    conditions = explore({name: tuple(values) for name, values in facts.items()})
    return [Row(words, conditions[words]) for words in order.static_order()]


def _condition(
    words: Hashable, fact: str, branches: Mapping[Values, Mapping[Hashable, Condition]]
) -> Condition:
    """When these words are said. The fact is left out if it makes no difference to that."""
    groups: dict[Condition, Values] = defaultdict(tuple)
    for values, conditions in branches.items():
        groups[conditions.get(words, False)] += values
    if len(groups) == 1:
        return next(iter(groups))
    return Question(fact, tuple((values, then) for then, values in groups.items() if then))


class _UndecidedError(Exception):
    """The answer depends on which of these groups the fact's value is in."""

    def __init__(self, fact: str, groups: list[Values]) -> None:
        self.fact, self.groups = fact, groups


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[["_Unknown", Any], bool]:
    return lambda unknown, other: unknown.ask(lambda value: bool(compare(value, other)))


class _Unknown:
    """Stands in for a fact that has one of these values."""

    def __init__(self, name: str, values: Values) -> None:
        self._name, self._values = name, values

    def ask(self, question: Callable[[Any], T]) -> T:
        groups = defaultdict(list)
        for value in self._values:
            groups[question(value)].append(value)
        if len(groups) > 1:
            raise _UndecidedError(self._name, [tuple(values) for values in groups.values()])
        return next(iter(groups))

    def __bool__(self) -> bool:
        return self.ask(bool)

    def __hash__(self) -> int:
        return self.ask(hash)

    def __str__(self) -> str:
        return format(self)

    def __format__(self, spec: str) -> str:
        if not spec and type(self._values[0]) is int:
            return f"{{{self._name}}}"
        return self.ask(lambda value: format(value, spec))

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
