"""Checking single values, with messages that say what would be right."""

import contextlib
import difflib
import numbers
import reprlib
import secrets
from collections.abc import Iterable, Iterator

from rummy_env.errors import RummyError

MAX_SEED = 2**63 - 1
_LEAST_LIKENESS = 0.75  # what a name of four letters keeps when two of them change places


def brief(value: object) -> str:
    """A repr short enough for a message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to write out an integer of thousands of digits
        return "a value that large"


@contextlib.contextmanager
def about(subject: str) -> Iterator[None]:
    """Put `subject` before the message of any error in the block."""
    try:
        yield
    except RummyError as error:
        raise RummyError(f"{subject}: {error}") from None


def unknown(what: str, given: object, valid: Iterable[str]) -> RummyError:
    """The error for a name that is not among the valid ones, with the one that it resembles."""
    names = list(valid)
    meant = _resembled(given.strip().lower()[:100], names) if isinstance(given, str) else None
    advice = f"did you mean {meant!r}? " if meant else ""
    return RummyError(f"unknown {what} {brief(given)}: {advice}Choose from {', '.join(names)}")


def _resembled(spelt: str, names: list[str]) -> str | None:
    """The name that `spelt` is a slip of, or else one with such a word in it."""
    meanings = {word: name for name in reversed(names) for word in name.split("_")}
    for spellings in ({name: name for name in names}, meanings):
        if close := difflib.get_close_matches(spelt, spellings, n=1, cutoff=_LEAST_LIKENESS):
            return spellings[close[0]]
    return None


def one_of(what: str, given: object, valid: Iterable[str]) -> str:
    """The valid name that `given` spells, in any letter case."""
    names = list(valid)
    if isinstance(given, str) and given.strip().lower() in names:
        return given.strip().lower()
    raise unknown(what, given, names)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise RummyError(f"{name} must be a whole number, not {brief(value)}")
    number = int(value)
    if not low <= number <= high:
        nearest = min(max(number, low), high)
        raise RummyError(
            f"{name} must be from {low:,} to {high:,}, not {brief(number)}: "
            f"the nearest valid value is {nearest:,}"
        )
    return number


def real_number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float, if it is a number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise RummyError(f"{name} must be a number, not {brief(value)}")
    if value < low or not value <= high:  # the second also refuses NaN
        raise RummyError(f"{name} must be from {low:g} to {high:g}, not {brief(value)}")
    return float(value)


def checked_seed(seed: object) -> int:
    """A seed for the engine, fresh if None. Other libraries hand out 64-bit seeds: those wrap."""
    if seed is None:
        return secrets.randbits(63)
    return whole_number("seed", seed, 0, 2**64 - 1) & MAX_SEED
