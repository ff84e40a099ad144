"""What a view is as input."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, Protocol, TypeAlias

VIEW_FORMAT = 1


class _Dataclass(Hashable, Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]


ViewLike: TypeAlias = Mapping[str, Any] | _Dataclass
"""A view's JSON values, or a `View`, which is defined on top of this package."""
