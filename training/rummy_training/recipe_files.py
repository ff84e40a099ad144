"""Reading a recipe, and those that it extends, into the layers of keys that make it up."""

import contextlib
import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rummy_env import RummyError
from rummy_env._support.checks import brief, unknown
from rummy_env._support.files import looks_like_file, lower_keys, read_text, read_toml, shipped

RECIPE_FORMAT = 2  # the second added `extends` and `when`
_MOST_ANCESTORS = 50


@dataclass(frozen=True)
class Layer:
    """A recipe's own keys, or one of its `when` tables. A later layer overrides an earlier one."""

    keys: dict[str, Any]
    file: Path | None
    conditions: tuple[str, ...] = ()
    """The layer applies if all of these hold."""


def layers_of(source: str | os.PathLike[str] | Mapping[str, Any]) -> list[Layer]:
    """The layers of a shipped recipe's name, a file or a mapping, the most basic first."""
    if isinstance(source, Mapping):
        return _layers(lower_keys(source), None, ())
    return _file_layers(_recipe_path(source, Path()), ())


@contextlib.contextmanager
def blaming(file: Path | None) -> Iterator[None]:
    """Put the file's name, if there is one, before any refusal."""
    try:
        yield
    except RummyError as error:
        if file is None:
            raise
        raise RummyError(f"{file}: {error}") from None


def _file_layers(file: Path, descendants: tuple[Path, ...]) -> list[Layer]:
    values = read_toml(file, RECIPE_FORMAT)
    # A file with only `format` has no values either, but it asks for the defaults.
    if not values and not tomllib.loads(read_text(file)):
        raise RummyError(f"{file} holds no recipe: it is empty, or has only comments")
    if file.resolve() in descendants:
        raise RummyError(f"{file} extends itself")
    if len(descendants) > _MOST_ANCESTORS:
        raise RummyError(f"more than {_MOST_ANCESTORS} recipes extend one another")
    with blaming(file):
        return _layers(values, file, (*descendants, file.resolve()))


def _layers(
    values: dict[str, Any], file: Path | None, descendants: tuple[Path, ...]
) -> list[Layer]:
    layers = []
    if "extends" in values:
        parent = values.pop("extends")
        if not isinstance(parent, str | os.PathLike):
            raise RummyError(f"extends must be one recipe's name or file, not {brief(parent)}")
        layers = _file_layers(_recipe_path(parent, file.parent if file else Path()), descendants)

    cases = values.pop("when", {})
    if not isinstance(cases, Mapping) or not all(isinstance(c, Mapping) for c in cases.values()):
        raise RummyError("when must hold tables of keys, such as [when.single_rounds]")
    layers.append(Layer(_beside(file, values), file))
    for name, keys in lower_keys(cases).items():
        conditions = tuple(part.strip() for part in name.split(" and "))
        layers.append(Layer(_beside(file, lower_keys(keys)), file, conditions))
    return layers


def _recipe_path(source: str | os.PathLike[str], folder: Path) -> Path:
    """The file that a shipped recipe's name, or a path from this folder, stands for."""
    recipes = {path.stem: path for path in sorted((shipped("configs") / "recipes").glob("*.toml"))}
    if isinstance(source, str) and source.strip().lower() in recipes:
        return recipes[source.strip().lower()]
    if isinstance(source, str | os.PathLike) and (
        looks_like_file(source) or os.path.isfile(folder / source)  # noqa: PTH113 - never raises
    ):
        return folder / source
    raise unknown("recipe", source, recipes)


def _beside(file: Path | None, values: dict[str, Any]) -> dict[str, Any]:
    """Let a recipe file name the rule files and bots that lie beside it."""
    if file is None:
        return values
    folder = file.parent

    def found(name: Any) -> Any:
        is_path = isinstance(name, str) and looks_like_file(name.strip())
        return str(folder / name.strip()) if is_path and (folder / name.strip()).exists() else name

    for key in values.keys() & {"rules", "init", "opponents", "eval_against"}:
        value = values[key]
        if isinstance(value, list):
            values[key] = [found(each) for each in value]
        elif isinstance(value, dict) and key == "opponents":
            values[key] = {found(bot): share for bot, share in value.items()}
        else:
            values[key] = found(value)
    return values
