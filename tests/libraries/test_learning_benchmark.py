"""benchmarks/learning.py, for a moment."""

import json
import re

import pytest

from examples.make_venv import ROOT

pytestmark = pytest.mark.slow

BENCHMARK = ROOT / "benchmarks" / "learning.py"


def test_both_sides_write_a_curve_up_to_the_time_given(libraries_python, tmp_path):
    flags = "--minutes=0.05", "--deals=5", "--curves=."
    libraries_python(BENCHMARK, "rummy", "sb3", *flags, cwd=tmp_path)
    for side in "rummy", "sb3":
        points = json.loads((tmp_path / f"{side}.json").read_text())["points"]
        assert [point["seconds"] >= 3 for point in points] == [False] * (len(points) - 1) + [True]
        assert all(point["steps"] > 0 and point["games"] == 10 for point in points)


def test_the_ratio_counts_from_where_the_whole_interval_stays_ahead(libraries_python, tmp_path):
    curves = {"rummy": {5: 0.5, 10: 0.41, 20: 0.5, 600: 0.8}, "sb3": {5: 0.1, 600: 0.4}}
    for side, curve in curves.items():
        points = [
            {
                "seconds": at,
                "games": 2000,
                "win_rate": rate,
                "win_rate_ci": [rate - 0.02, rate + 0.02],
            }
            for at, rate in curve.items()
        ]
        run = {"terms": {"machine": "any", "threads": 1}, "points": points}
        (tmp_path / f"{side}.json").write_text(json.dumps(run))
    printed = libraries_python(BENCHMARK, "draw", "--curves=.", "--picture=a.png", cwd=tmp_path)
    assert re.search(r"times sooner +30\.00", printed)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
