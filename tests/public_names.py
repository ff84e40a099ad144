"""A package's public names as lines that a test can pin, and whether a pinned line still holds."""

import functools
import inspect
import re

_BY_POSITION = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD


class _Text(str):
    """A default that has no literal, such as `<factory>`."""

    __repr__ = str.__str__


def call(name, function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return f"{name}{inspect.Signature(bare)}"


def public_names(package):
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isfunction(value):
            yield call(name, value)
        elif not inspect.isclass(value) or value.__name__ != name or name in ("Observation", "Bot"):
            yield name
        elif issubclass(value, Exception):
            yield f"{name} is a {value.__base__.__name__}"
        else:
            yield call(name, value)
            fields = vars(value).get("__dataclass_fields__", ())
            ours = [base for base in value.__mro__ if base.__module__.startswith("rummy_")]
            for member in {member for base in ours for member in vars(base)}:
                if not member.startswith("_") and member not in fields:
                    found, path = getattr(value, member), f"{name}.{member}"
                    yield call(path, found) if callable(found) else path


def unpinned(package, lines):
    """The lines to add for public names that have none yet."""
    pinned = {_name(line) for line in lines}
    return sorted(line for line in public_names(package) if _name(line) not in pinned)


def broken(package, lines):
    """Each line that a program could no longer rely on, with the reason."""
    return {line: fault for line in lines if (fault := _fault(package, line))}


def _name(line):
    return re.match(r"[\w.]+", line)[0]


def _fault(package, line):
    name = _name(line)
    rest = line.removeprefix(name)
    try:
        value = functools.reduce(getattr, name.split("."), package)
    except AttributeError:
        return "it is gone"
    if rest.startswith(" is a "):
        bases = [base.__name__ for base in value.__mro__]
        return None if rest.removeprefix(" is a ") in bases else "it has lost its base class"
    return _signature_fault(_signature(rest), inspect.signature(value)) if rest else None


def _signature(text):
    parameters = re.sub(r"<.*?>", lambda found: f"_Text({found[0]!r})", text[1:-1])
    return inspect.signature(eval(f"lambda {parameters}: None"))


def _signature_fault(old, new):
    for place, before in enumerate(old.parameters.values()):
        after = new.parameters.get(before.name)
        if after is None:
            return f"{before.name} is gone"
        if after.kind not in (before.kind, after.POSITIONAL_OR_KEYWORD):
            return f"{before.name} is now {after.kind.description}"
        if before.kind in _BY_POSITION and list(new.parameters).index(before.name) != place:
            return f"{before.name} has moved"
        if before.default is not before.empty and repr(after.default) != repr(before.default):
            return f"{before.name} has another default"
    for added in new.parameters.values():
        collects = added.kind in (added.VAR_POSITIONAL, added.VAR_KEYWORD)
        if added.name not in old.parameters and added.default is added.empty and not collects:
            return f"{added.name} is newly required"
    return None
