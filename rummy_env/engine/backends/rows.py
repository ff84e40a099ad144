"""A `per_game` function as a line of source that plays one row, for back ends to build on.

Its own names begin with an underscore, so that none is also a parameter's.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from rummy_env.engine.jit import Role


class Signature(NamedTuple):
    roles: dict[str, Role]
    outputs: list[str]

    @classmethod
    @functools.cache
    def of(cls, function: Callable[..., Any]) -> "Signature":
        hints = inspect.get_annotations(function)
        returned = hints.pop("return")
        roles = {
            name: getattr(hint, "__metadata__", [Role.ROW])[-1] for name, hint in hints.items()
        }
        count = len(returned.__args__) if getattr(returned, "__origin__", None) is tuple else 1
        return cls(roles, [f"_out{index}" for index in range(count if returned else 0)])

    @property
    def parameters(self) -> str:
        return ", ".join(["_games", *self.roles, *self.outputs])

    def call(self) -> str:
        """The statement for one `_row`."""
        arguments = ", ".join(role.value.format(name=name) for name, role in self.roles.items())
        targets = ", ".join(f"{name}[_row]" for name in self.outputs)
        return f"{targets or '_'} = _function({arguments})"


def defined(source: str, like: Callable[..., Any], **scope: object) -> Callable[..., Any]:
    """The function `run` that `source` defines, named and filed as `like` is for numba's cache."""
    scope |= {"__name__": like.__module__}
    exec(compile(source, inspect.getfile(like), "exec"), scope)
    run: Any = scope["run"]
    run.__name__ = run.__qualname__ = f"{like.__name__}_rows"
    return run  # type: ignore[no-any-return]
