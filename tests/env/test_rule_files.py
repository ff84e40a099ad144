"""Rules from presets, fields and files."""

import itertools
import subprocess
import sys

import pytest

from rummy_env import PRESETS, Rules, RummyError
from rummy_env._support.files import decode_text

HOUSE_FILE = (
    '# Règles\nformat = 1\npreset = "match"\nrediscard = true  # ours\ntarget_score = 250\n'
)
HOUSE_RULES = PRESETS["match"].replace(rediscard=True, target_score=250)


def saved(tmp_path, data):
    path = tmp_path / "house.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def test_the_presets():
    match = Rules(True, False, 0, 0, 0, 100, 200, 100)
    printed = match.replace(ace_high=False, rummy_multiplier=2, restock="turn_over")
    gin = Rules(False, False, 0, 0, 25, 100, must_discard=True, restock="end").replace(
        going_out="knock", knock_limit=10, undercut_bonus=25, wall=2, first_offer=True
    )
    assert {"basic": Rules(), "match": match, "printed": printed, "gin": gin} == PRESETS
    assert Rules() == Rules(False, True, 2, 3, 25, 0, 200, 100)
    assert [Rules.load(" Match ").name, Rules(out_bonus=1).name] == ["match", "custom"]


@pytest.mark.parametrize(
    "data",
    [
        *(HOUSE_FILE.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-32")),
        *(HOUSE_FILE.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be")),
        HOUSE_FILE.replace("\n", "\r\n").encode("utf-16"),
        HOUSE_FILE.replace("\n", "\r"),
        HOUSE_FILE.upper(),
        HOUSE_FILE.title(),
        HOUSE_FILE.replace("\n", " \t\n\n  ").replace('"match"', '" match "'),
        HOUSE_FILE.replace(" ", "\N{NO-BREAK SPACE}"),
        HOUSE_FILE.replace("format = 1\n", "").rstrip(),
    ],
    ids=itertools.count(),
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    path = saved(tmp_path, data)
    assert Rules.load(path) == Rules.load(str(path)) == HOUSE_RULES


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_the_shortest_files_are_decoded_exactly(encoding):
    comments = ["", "# é\n", "# £5\n", "# “Ã” €\n", "# ♠♥\n", "#規則\n", "# туз\n", "# 🃏\n"]
    bodies = [
        "",
        "x",
        "{}",
        "a=1",
        'out = "runs/é"\n',
        '{"hand": "4♥5♥ 🂡"}',
        '<?xml encoding="koi8-r"?>',
    ]
    for text in map("".join, itertools.product(comments, bodies)):
        if text.encode(encoding, "ignore").decode(encoding) == text:
            assert decode_text(text.encode(encoding), "it") == text


def test_importing_and_playing_load_no_library_for_reading():
    program = (
        "import sys, rummy_env; game = rummy_env.Game('match'); game.step('draw stock');"
        "game.view(0).to_dict(); print({'bs4', 'pydantic'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("ace_hihg = true", "unknown rule 'ace_hihg': did you mean 'ace_high'"),
        ('preset = "basik"', "did you mean 'basic'"),
        ("ace_high = 1", "ace_high must be true or false"),
        ("out_bonus = -5", "out_bonus must be from 0 to 10,000, not -5"),
        ("out_bonus = 2.5", "out_bonus must be a whole number"),
        ("out_bonus = true", "out_bonus must be a whole number"),
        ("max_turns = 0", "max_turns must be from 1"),
        ("out_bonus = 1\nOUT_BONUS = 2", "out_bonus is given twice"),
        ("", "holds no rules"),
        ("format = 2", "upgrade rummy-env"),
        ("out_bonus: 1", "not valid TOML.*line 1"),
        pytest.param("out_bonus = " + "9" * 5000, "not valid TOML", id="long number"),
        pytest.param("out_bonus = 0x" + "F" * 5000, "out_bonus must be from", id="long hex"),
        pytest.param("a = " + "[" * 50_000, "nested too deeply", id="nested"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="large"),
        (b"\x81\x8d", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, data, message):
    with pytest.raises(RummyError, match=rf"house\.toml.*{message}"):
        Rules.load(saved(tmp_path, data))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path, "no\0ne.toml"):
        with pytest.raises(RummyError, match="cannot read"):
            Rules.load(path)


def test_fields_from_a_mapping():
    assert Rules.load({"Preset": "match", "REDISCARD": True, "target_score": 250}) == HOUSE_RULES
    assert Rules.load(HOUSE_RULES.to_dict()) == HOUSE_RULES
    with pytest.raises(RummyError, match="did you mean 'target_score'"):
        Rules().replace(target=5)
