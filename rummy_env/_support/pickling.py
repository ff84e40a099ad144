"""Copying and pickling objects whose arrays compiled code writes into."""

import copy
from typing import Any, ClassVar, Self

import numpy as np

from rummy_env._support.files import check_format


class Picklable:
    """A copy, by any route, shares no memory with the original, and a pickle has a format."""

    _PICKLE_FORMAT: ClassVar[int] = 1

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_format": self._PICKLE_FORMAT}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        version = saved.pop("_format", 1)
        check_format(f"the pickled {type(self).__name__}", version, self._PICKLE_FORMAT)
        # Under protocol 5 an array may lie in the sender's buffer, which may be read-only.
        for name, value in saved.items():
            vars(self)[name] = value.copy() if isinstance(value, np.ndarray) else value
        self._unpickled(version)

    def _unpickled(self, version: int) -> None:
        """Bring attributes that were saved in this format up to date."""
