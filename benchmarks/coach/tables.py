"""The stored results as the tables of docs/coach.md."""

from collections.abc import Iterable, Sequence
from typing import Any

from benchmarks.coach.measures import PUPILS
from rummy_agents.coach.grades import THRESHOLDS

_GOALS = {"basic": "round", "match": "match", "gin": "match"}


def tables(results: dict[str, Any]) -> list[str]:
    two_players = {preset: results[f"{preset}-2"] for preset in _GOALS}
    return [_grades(two_players), _gaps(results), _calibration(two_players), _time(results["time"])]


def _gaps(results: dict[str, Any]) -> str:
    rows = [
        [
            stage.replace("-", ", "),
            f"{result['games']:,} / {result['gap_games']:,}",
            *(" / ".join(map(_points, result["gaps"][pupil].values())) for pupil in PUPILS),
            _points(result["own_cost"]),
        ]
        for stage, result in sorted(results.items(), key=lambda item: (item[0][-1], item[0]))
        if "gaps" in result
    ]
    return _table(["Rules, players", "Games", *(f"`{name}`" for name in (*PUPILS, "expert"))], rows)


def _grades(results: dict[str, Any]) -> str:
    rows = []
    for index, grade in enumerate(results["basic"]["grades"]):
        starts = ((0, *THRESHOLDS[goal])[index] for goal in ("round", "match"))
        bands = (result["grades"][grade] for result in results.values())
        rows.append(
            [
                f"`{grade}`",
                *(f"{100 * start:g}" if start else "over 0" for start in starts),
                *(
                    f"{100 * band['cost']:.1f} / {_points(band['played_out'])} ({band['moves']:,})"
                    for band in bands
                ),
            ]
        )
    noises = [f"{100 * each['noise']:.2f} ({each['noise_moves']:,})" for each in results.values()]
    rows.append(["Noise (moves)", "", "", *noises])
    presets = (f"`{preset}`" for preset in results)
    return _table(["Grade", "A round: from", "A match: from", *presets], rows)


def _calibration(results: dict[str, Any]) -> str:
    rows = [
        [
            f"`{preset}`, {2 * result['games']:,} games",
            *(
                f"{100 * band['said']:.1f} / {_points(band['won'])}"
                for band in result["calibration"]
            ),
        ]
        for preset, result in results.items()
    ]
    bands = [f"From {band['from']:.0%}" for band in results["basic"]["calibration"]]
    return _table(["Mean `chance` / games won", *bands], rows)


def _time(result: dict[str, Any]) -> str:
    headings = "Matches", "Decisions in each", "Median", "Longest", "Beside playing the match"
    seconds = (f"{result[f'{kind}_seconds']:.2f} s" for kind in ("median", "longest"))
    row = [result["matches"], result["decisions"], *seconds, f"{result['times_playing_it']} times"]
    return _table(headings, [row])


def _points(figure: Sequence[float]) -> str:
    return f"{100 * figure[0]:.1f} ±{100 * figure[1]:.1f}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(headings), *lines[1:]])
