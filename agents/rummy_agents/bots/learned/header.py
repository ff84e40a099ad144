"""A bot file's description, as pydantic checks it."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter
from typing_extensions import NotRequired, TypedDict  # noqa: UP035 - pydantic needs these on 3.11

from rummy_agents.bots.learned.network import TEMPERATURES
from rummy_env.engine.state import MAX_PLAYERS

_Size = Annotated[int, Field(strict=True, ge=1, le=4096)]
_Temperature = Annotated[float, Field(ge=TEMPERATURES[0], le=TEMPERATURES[1])]
_Setting = tuple[Literal["round", "match", "points"], Annotated[int, Field(ge=2, le=MAX_PLAYERS)]]


class _ShapeEntry(TypedDict):
    width: _Size
    summary_width: _Size
    depth: _Size


class _CostsEntry(TypedDict):
    format: int
    run: dict[str, Any]


class NetworkEntry(TypedDict):
    shape: _ShapeEntry
    trained_for: Annotated[tuple[_Setting, ...], Field(min_length=1)]
    runs: tuple[dict[str, Any], ...]
    temperature: _Temperature
    features: NotRequired[int]
    house_rules: NotRequired[tuple[str, ...]]
    costs: NotRequired[_CostsEntry]


class _Header(TypedDict):
    features: int
    patience: Annotated[int, Field(strict=True, ge=0, le=10**9)] | None
    networks: Annotated[list[NetworkEntry], Field(min_length=1)]


class OwnEntry(TypedDict):
    network: str
    arguments: dict[str, Any]
    moves: Literal["sensible", "legal"]
    version: int
    reward: Literal["win", "points"]
    temperature: _Temperature
    trained_for: tuple[_Setting, ...]
    runs: tuple[dict[str, Any], ...]


HEADER = TypeAdapter(_Header)
OWN_HEADER = TypeAdapter(OwnEntry)
