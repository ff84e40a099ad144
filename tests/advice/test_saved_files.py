"""Files as people really save them read the same as clean ones."""

import codecs
import json

import pytest

from rummy_agents import advise
from rummy_env import Rules, RummyError
from rummy_training import Recipe

SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16, no mark": lambda text: text.encode("utf-16-le"),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "title case": lambda text: text.title().encode(),
    "stray spaces": lambda text: ("\n " + text.replace('"', ' " ').replace("\n", " \t\n")).encode(),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "code fence": lambda text: f"```text\n{text}\n```\n".encode(),
    "11.0 for 11": lambda text: text.replace("11", "11.0").encode(),
    "suit symbols": lambda text: text.replace("TD", "10♦").replace('S"', '♠"').encode(),
}


@pytest.fixture(params=SAVED)
def save(request, tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(SAVED[request.param](text))
        return tmp_path / name

    return write


def test_a_position(save, bot, position):
    position |= {"rules": {"preset": "match", "rediscard": True}, "taken": None}
    path = save("position.json", json.dumps(position, indent=2))
    assert advise(path, bot) == advise(position, bot)


def test_a_rule_file(save):
    path = save("rules.toml", 'preset = "match"\nrediscard = true\nout_bonus = 10\n')
    assert Rules.load(path) == Rules.load("match").replace(rediscard=True, out_bonus=10)


def test_a_recipe(save):
    path = save("recipe.toml", 'rules = "match"\nplayers = 3\nminutes = 1.5\n')
    assert Recipe.load(path) == Recipe().replace(rules="match", players=3, minutes=1.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(" " * 1_000_001, "larger than the limit of 1 MB", id="huge"),
        pytest.param("[" * 500_000, "nested too deeply", id="nested lists"),
        pytest.param('{"hand":' * 100 + "1" + "}" * 100, "nested too deeply", id="nested keys"),
        pytest.param('"' + '\\"' * 400_000, "not valid JSON", id="endless string"),
        pytest.param("9" * 10_000, "too many digits", id="long number"),
        ('{"hand": [], "hand": []}', "'hand' is given twice"),
        ('{\n"hand": [4H]}', "not valid JSON: .* line 2"),
        ('// mine\n{"hand": []}', "line 1 .* JSON has no comments"),
        ("{'hand': []}", "only straight double quotes"),
        ('{"hand": [],}', "comma after the last item|trailing comma"),  # Python 3.13 says it itself
        ("[]", "expected the view's keys"),
        ("\n", "is empty"),
    ],
)
def test_what_is_no_position_is_refused(bot, tmp_path, text, cause):
    (tmp_path / "position.json").write_text(text)
    with pytest.raises(RummyError, match=cause):
        advise(tmp_path / "position.json", bot)
