"""Pydantic's findings as one line. Import this only where it is used: pydantic is slow to load."""

from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from rummy_env._support.checks import brief
from rummy_env.errors import RummyError

T = TypeVar("T")


def validated(
    adapter: TypeAdapter[T], value: object, *, prefixed: bool = True, context: object = None
) -> T:
    """The value as the adapter's type, or a `RummyError` that names the first fault.

    Turn `prefixed` off if the `RummyError`s of the validators already say where the fault is.
    """
    try:
        return adapter.validate_python(value, context=context)
    except ValidationError as error:
        fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"])) or "the value"
    if isinstance(cause := fault.get("ctx", {}).get("error"), RummyError):
        raise RummyError(f"{where}: {cause}" if fault["loc"] and prefixed else cause)
    if fault["type"] == "missing":
        raise RummyError(f"{where} is missing")
    wanted = fault["msg"].removeprefix("Input ").replace("should", "must", 1)
    wanted = wanted.replace("a valid boolean", "true or false")
    raise RummyError(f"{where} {wanted}, not {brief(fault['input'])}")
