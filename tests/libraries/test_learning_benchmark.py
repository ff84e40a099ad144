"""benchmarks/learning.py, for a moment."""

import json
import re

import pytest

from examples.make_venv import ROOT

pytestmark = pytest.mark.slow

BENCHMARK = ROOT / "benchmarks" / "learning.py"
SIDES = "rummy", "sb3", "sb3-analysis"


def test_each_side_writes_a_curve_up_to_the_time_given(libraries_python, tmp_path):
    flags = "--minutes=0.05", "--deals=5", "--curves=."
    libraries_python(BENCHMARK, *SIDES, *flags, cwd=tmp_path)
    for side in SIDES:
        points = json.loads((tmp_path / f"{side}.json").read_text())["points"]
        assert [point["seconds"] >= 3 for point in points] == [False] * (len(points) - 1) + [True]
        assert all(point["steps"] > 0 and point["games"] == 10 for point in points)


def test_a_peer_is_timed_to_where_its_curve_flattens(libraries_python, tmp_path):
    curves = {
        "rummy": {2: 0.2, 5: 0.5, 20: 0.76, 600: 0.8},
        "sb3": {5: 0.1, 150: 0.39, 600: 0.4},
        "sb3-analysis": {5: 0.3, 80: 0.74, 600: 0.75},
    }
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
    assert re.findall(r"times sooner +([\d.]+)", printed) == ["4.00", "30.00"]
    assert re.search(r"MaskablePPO, raw +150.0 +never", printed)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
