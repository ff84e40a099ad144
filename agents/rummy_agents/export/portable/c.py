"""The C library: an object file, a header that is written from the calls, a bot and an example."""

import inspect
import json
import textwrap
from collections.abc import Callable, Iterable, Iterator
from string import Template
from typing import Any

import numpy as np

import rummy_env
from rummy_agents.bots.loading import BotLike
from rummy_agents.bots.rules.bot import RULE_BOTS
from rummy_agents.export.portable import interface
from rummy_agents.export.portable.bot import exported_bot, networks_in_use
from rummy_agents.export.portable.bot_calls import as_words, room_for
from rummy_agents.export.portable.errors import ERRORS
from rummy_env._support.files import shipped
from rummy_env.engine.backends.portable.calls import Number, Struct, passed_by_caller, symbol_of
from rummy_env.engine.backends.portable.compiler import portable_text
from rummy_env.engine.backends.portable.targets import checked_target, object_code
from rummy_env.engine.bits import LANE, RANKS
from rummy_env.engine.knock import KNOCK_KINDS
from rummy_env.engine.rule_fields import RULE_SPECS
from rummy_env.events import PHASES
from rummy_env.notation.cards import CARD_NAMES
from rummy_env.notation.moves import ACTION_NAMES

_C_TYPES = {"float32": "float"}


def library_files(bot: BotLike, target: str | None) -> dict[str, bytes]:
    """The library's files, by name. Compiling takes a minute or so."""
    _, file = exported_bot(bot)
    target = checked_target(target)
    weights = as_words(file, networks_in_use(file))
    code = object_code(portable_text(interface.__name__), target)
    return {
        "rummy.h": header(len(weights) // 4, room_for(file)).encode(),
        "rummy.obj" if "windows" in target else "rummy.o": code,
        "weights.bin": weights,
        "example.c": (shipped("c") / "example.c").read_bytes(),
    }


def header(weights_size: int, room_size: int) -> str:
    numbers = {
        "NUM_ACTIONS": rummy_env.NUM_ACTIONS,
        "OBSERVATION_SIZE": rummy_env.OBSERVATION_SIZES[-1],
        "WEIGHTS_SIZE": weights_size,
        "ROOM_SIZE": room_size,
    }
    offsets = {name: part.offset for name, part in rummy_env.LAYOUTS[-1].items()}
    del offsets["spare"]  # it moves with each new rule
    choices = [_numbered(name, spec.choices) for name, spec in RULE_SPECS.items() if spec.choices]
    lists = {"bot": RULE_BOTS, "phase": PHASES, "knock": KNOCK_KINDS}
    return Template((shipped("c") / "rummy.h.in").read_text("utf-8")).substitute(
        version=rummy_env.__version__,
        sizes="\n".join(f"#define RUMMY_{name} {number}" for name, number in numbers.items()),
        names="\n".join([*(_numbered(*each) for each in lists.items()), *choices]),
        outcomes=_enum("step", {name: n for n, name in interface.OUTCOMES.items()}),
        offsets=_enum("at", offsets),
        errors=_enum("error", {name: code for code, (name, _) in ERRORS.items()}),
        structs="\n\n".join(_struct(*each) for each in interface.STRUCTS.items()),
        presets="\n".join(_preset(*each) for each in rummy_env.PRESETS.items()),
        calls="\n\n".join(map(_prototype, interface.CALLS)),
        ranks=RANKS,
        lane=LANE,
        card_names=_items(map(json.dumps, CARD_NAMES)),
        action_names=_items(map(json.dumps, ACTION_NAMES)),
        messages="\n".join(_messages()),
    )


def _enum(prefix: str, values: dict[str, int]) -> str:
    lines = [f"    RUMMY_{prefix}_{name} = {value}".upper() for name, value in values.items()]
    return "enum {\n" + ",\n".join(lines) + "\n};"


def _numbered(prefix: str, names: Iterable[str]) -> str:
    return "enum { " + ", ".join(f"RUMMY_{prefix}_{name}".upper() for name in names) + " };"


def _items(items: Iterable[str]) -> str:
    """Lines break between items, and never at a space inside one."""
    text = ", ".join(item.replace(" ", "\0") for item in items)
    return textwrap.indent(textwrap.fill(text, 92), " " * 8).replace("\0", " ")


def _c_type(dtype: str) -> str:
    return _C_TYPES.get(dtype, f"{dtype}_t")


def _struct(name: str, dtype: np.dtype[Any]) -> str:
    """A game's insides may change from one release to the next, so they have no names."""
    kinds = {field: dtype[field] for field in dtype.names or ()}
    if name == "game":
        kinds = {"hidden": np.dtype((np.int64, dtype.itemsize // 8))}
    fields = [
        f"    {_c_type(kind.base.name)} {field}{''.join(f'[{size}]' for size in kind.shape)};\n"
        for field, kind in kinds.items()
    ]
    return f"typedef struct {{\n{''.join(fields)}}} rummy_{name};"


def _preset(name: str, rules: rummy_env.Rules) -> str:
    values = (str(spec.number(getattr(rules, field))) for field, spec in RULE_SPECS.items())
    return f"#define RUMMY_RULES_{name.upper()} {{{', '.join(values)}}}"


def _prototype(call: Callable[..., int]) -> str:
    parameters = []
    for name, how in passed_by_caller(call).items():
        if isinstance(how, Number):
            parameters.append(f"{_c_type(how.dtype)} {name}")
            continue
        kind = f"rummy_{how.name}" if isinstance(how, Struct) else _c_type(how.dtype)
        if isinstance(how, Struct):
            declared = f"*{name}{' /* or NULL */' if how.may_be_null else ''}"
        else:
            declared = f"{name}[{how.length}]" if how.length else f"*{name}"
        parameters.append(f"{'' if how.is_output else 'const '}{kind} {declared}")
    comment = (inspect.getdoc(call) or "").replace("\n", "\n * ").replace(" * \n", " *\n")
    listed = ",\n    ".join(parameters)
    return f"/* {comment} */\nint32_t {symbol_of(call)}(\n    {listed});"


def _messages() -> Iterator[str]:
    for name, sentence in ERRORS.values():
        yield f"    case RUMMY_ERROR_{name.upper()}: return {json.dumps(sentence)};"
