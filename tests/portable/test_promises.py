"""What C and JavaScript programs are written against. Add lines to promised/; never change one."""

import re
from pathlib import Path

from rummy_agents.export.portable.c import header
from tests.portable.node import node

JAVASCRIPT_NAMES = """
const { rummy } = await import("./package.js");
const members = (kind, of) => Object.getOwnPropertyNames(Object.getPrototypeOf(of))
    .filter((name) => name !== "constructor").map((name) => `${kind}.${name}`);
const [game, bot] = [new rummy.Game(), await rummy.loadBot("guide")];
console.log([...Object.keys(rummy), ...members("game", game), ...members("bot", bot)].join("\\n"));
"""


def promised(name):
    return (Path(__file__).parent / "promised" / name).read_text("utf-8").splitlines()


def c_declarations():
    """The calls, the numbered names, and each structure's fields."""
    text = " ".join(re.sub(r"/\*.*?\*/", "", header(1, 1), flags=re.DOTALL).split())
    yield from re.findall(r"int32_t rummy_\w+\(.*?\)", re.sub(r"(?<=\() | (?=[,)])", "", text))
    for names in re.findall(r"enum \{ (.*?) \}", text):
        for place, name in enumerate(names.split(", ")):
            yield name if "=" in name else f"{name} = {place}"
    for fields, name in re.findall(r"typedef struct \{ (.*?); \} (\w+)", text):
        if name != "rummy_game":
            yield from (f"{name}: {field}" for field in fields.split("; "))


def test_the_headers_calls_numbers_and_fields():
    assert sorted(c_declarations()) == sorted(promised("c.txt"))


def test_the_packages_names(package_of):
    printed = node(package_of("expert"), "--input-type=module", "--eval", JAVASCRIPT_NAMES)
    assert sorted(printed.split()) == sorted(promised("javascript.txt"))
