"""Write docs/reference.md from the docstrings: `python docs/make_reference.py`."""

import ast
import functools
import importlib.util
import inspect
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

PAGE = Path(__file__).with_name("reference.md")
PACKAGES = "rummy_env", "rummy_agents", "rummy_agents.openspiel", "rummy_training"
MISSING = "**Undocumented.**"
_OPENING = """\
<!-- Made by `python docs/make_reference.py` from the docstrings. Edit those, not this. -->

# Reference

Every public name, by package. `rummy COMMAND --help` describes the commands."""
_WIDTH = 100
_SECTION = re.compile(r"^(Args|Returns|Yields|Raises):\n((?:    .*(?:\n+|$))+)", re.MULTILINE)


def text() -> str:
    parts, modules = [_OPENING], [importlib.import_module(name) for name in PACKAGES]
    for package in modules:
        names = sorted(package.__all__, key=str.lower)
        anchor = package.__name__.replace(".", "")
        index = ", ".join(f"[`{name}`](#{anchor}{name.lower()})" for name in names)
        parts += [f"## {package.__name__}", _doc(package), index]
        for name in names:
            parts += [f"### {package.__name__}.{name}", *_entry(package, name)]
    return "\n\n".join([*parts, *_from_source("rummy_agents.sb3")]) + "\n"


def _from_source(module: str) -> Iterator[str]:
    """The functions of a module that needs another library, which is read and not imported."""
    spec: Any = importlib.util.find_spec(module)
    tree = ast.parse(Path(spec.origin).read_text(encoding="utf-8"))
    yield from (f"## {module}", ast.get_docstring(tree) or MISSING)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            yield f"### {module}.{node.name}"
            yield _code(f"{node.name}({ast.unparse(node.args)})")
            yield _markdown(ast.get_docstring(node) or MISSING)


def _entry(package: ModuleType, name: str) -> Iterator[str]:
    value = getattr(package, name)
    if getattr(value, "__name__", None) != name or not _is_ours(value):  # a constant, or an alias
        yield _assigned_doc(package, name)
    elif inspect.isclass(value):
        yield from _class(value)
    else:
        yield from (_code(_call(name, value)), _markdown(_doc(value)))


def _class(cls: type) -> Iterator[str]:
    if issubclass(cls, Exception):
        yield _code(f"class {cls.__name__}({cls.__bases__[0].__name__})")
    elif not getattr(cls, "_is_protocol", False):
        yield _code(_call(cls.__name__, cls))
    yield _markdown(_doc(cls))
    members: dict[str, str] = {}
    for base in reversed([base for base in cls.__mro__ if _is_ours(base)]):
        (definition,) = ast.parse(inspect.getsource(base)).body
        for name, doc in _attribute_docs(getattr(definition, "body", [])).items():
            members[name] = _item(name, doc)
        for name, member in vars(base).items():
            if isinstance(member, property | functools.cached_property):
                members[name] = _item(name, _member_doc(cls, name))
            elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                members[name] = _item(_call(name, getattr(cls, name)), _member_doc(cls, name))
    if listed := [item for name, item in members.items() if not name.startswith("_")]:
        yield from ("Members:", "\n".join(listed))


def _is_ours(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("rummy_")


def _doc(value: Any) -> str:
    doc = vars(value).get("__doc__") if inspect.isclass(value) else value.__doc__
    # A dataclass or named tuple with no docstring is given its signature as one.
    is_made_up = inspect.isclass(value) and (doc or "").startswith(f"{value.__name__}(")
    return MISSING if is_made_up or not doc else inspect.cleandoc(doc)


def _member_doc(cls: type, name: str) -> str:
    """Its own docstring, or that of what it overrides. Another library's is only pointed to."""
    for base in cls.__mro__:
        if name in vars(base) and not _is_ours(base):
            return f"As in `{base.__module__.partition('.')[0]}`'s `{base.__name__}`."
        if name in vars(base) and (doc := getattr(base, name).__doc__):
            return inspect.cleandoc(doc)
    return MISSING


def _assigned_doc(module: ModuleType, name: str) -> str:
    """The string after a name's assignment, in whichever module it is imported from."""
    body = ast.parse(inspect.getsource(module)).body
    for node in body:
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
            return _assigned_doc(importlib.import_module(node.module or ""), name)
    return _attribute_docs(body).get(name, MISSING)


def _attribute_docs(body: list[ast.stmt]) -> dict[str, str]:
    docs = {}
    for node, following in itertools.pairwise(body):
        match node, following:
            case (
                ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)),
                ast.Expr(value=ast.Constant(value=str(doc))),
            ):
                docs[name] = inspect.cleandoc(doc)
    return docs


def _call(name: str, function: Any) -> str:
    """Without annotations, which each version of Python writes its own way."""
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and not each.name.startswith("_")
    ]
    return name + re.sub(r"<.*?>", "...", str(inspect.Signature(parameters)))


def _code(line: str) -> str:
    lines = [""]
    for part in re.split(r"(?<=,) ", line):
        if len(lines[-1]) + len(part) >= _WIDTH:
            lines.append("   ")
        lines[-1] += f" {part}" if lines[-1] else part
    return "```text\n" + "\n".join(lines) + "\n```"


def _item(name: str, doc: str) -> str:
    prose, points = _split(doc)
    return "\n".join([f"- `{name}`: {_one_line(prose)}", *(f"  - {point}" for point in points)])


def _markdown(doc: str) -> str:
    prose, points = _split(doc)
    return "\n\n".join(filter(None, [prose, "\n".join(f"- {point}" for point in points)]))


def _split(doc: str) -> tuple[str, list[str]]:
    """A docstring's prose, and a line for each argument, result and error in its sections."""
    points = []
    for title, body in _SECTION.findall(doc):
        if title in ("Returns", "Yields"):
            points.append(f"*{title}:* {_one_line(body)}")
            continue
        for entry in re.split(r"\n(?=    \S)", body):  # deeper lines go on with the entry above
            name, _, meaning = _one_line(entry).partition(": ")
            points.append(f"{'*Raises* ' if title == 'Raises' else ''}`{name}`: {meaning}")
    return _SECTION.sub("", doc).strip(), points


def _one_line(text: str) -> str:
    return " ".join(text.split())


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
