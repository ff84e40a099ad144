"""A short run of benchmarks/open_spiel_gin.py, and the changed rules that it must notice."""

import re

import pytest

from examples.make_venv import ROOT

pytestmark = pytest.mark.slow

BENCHMARK = ROOT / "benchmarks" / "open_spiel_gin.py"


def test_gin_agrees_with_open_spiel(libraries_python, tmp_path):
    printed = libraries_python(BENCHMARK, "--deals=500", cwd=tmp_path)
    assert re.search(r"Deals +500 ", printed)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("knock_limit = 9", "knock"),
        ("undercut_bonus = 24", "the knocker's and the defender's points"),
        ("out_bonus = 20", "the knocker's and the defender's points"),
        ("wall = 1", "the seat to move"),
        ("first_offer = false", "the draws"),
        ("rediscard = true", "the discards"),
        ("ace_high = true", "deadwood"),
    ],
)
def test_a_changed_rule_is_a_disagreement(libraries_python, tmp_path, change, cause):
    (tmp_path / "changed.toml").write_text(f'preset = "gin"\n{change}\n')
    flags = "--deals=500", "--rules=changed.toml"
    complaint = libraries_python(BENCHMARK, *flags, cwd=tmp_path, status=1).splitlines()[-1]
    assert re.match(rf"The games disagree in the deal of seed \d+: .*{cause}", complaint)
