"""The figures. Each is a mean with the half-width of its 95% interval, as a share of a game."""

import itertools
import math
import statistics
import time
from typing import Any

import numpy as np

from benchmarks.bots.common import networks_of
from benchmarks.coach.games import Judged, Played, judge, play, play_out
from rummy_agents import GRADES, BotFile, Coach, evaluate, load, read_bot_file
from rummy_agents.bots.learned.cost_head import TWINS
from rummy_agents.bots.learned.goals import goal_of
from rummy_agents.coach.grades import grade_of
from rummy_env import Game, Rules
from rummy_env._support.arrays import Array
from rummy_env._support.checksum import checksum

PUPILS = ("easy", "medium", "hard", "guide", "holder")
_Z = 1.96
_GAP_DEALS = 2  # for each game that is reviewed; playing is far cheaper than judging
_NOISE_MOVES, _PLAYED_OUT = 5, 8  # likewise
_BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)


def measure(
    reviewer: str, preset: str, players: int, games: int, seed: int, thorough: bool
) -> dict[str, Any]:
    """One setting's figures. Unless `thorough`, only the gaps."""
    file, rules = read_bot_file(reviewer), Rules.load(preset)
    random = np.random.default_rng([0xC0AC, seed, players, rules.target_score])

    def reviewed(pupil: str, count: int) -> tuple[Played, Judged]:
        bots: list[Any] = [load(name, int(random.integers(2**62))) for name in (pupil, reviewer)]
        played = play(bots[0], bots[1], rules, players, random.integers(2**62, size=count))
        return played, judge(file, rules, played.states, played.actions)

    own = reviewed(reviewer, games * (2 if thorough else 1))
    # By symmetry each seat of the reviewer wins an equal share of the games that anyone wins.
    itself = evaluate([reviewer, reviewer], rules, players, games // 2, seed).bots
    fair_share = (itself[0].win_rate + (players - 1) * itself[1].win_rate) / players
    results: dict[str, Any] = {"games": games, "own_cost": _total_cost(*own), "gaps": {}}
    errors = []
    for pupil in PUPILS:
        played, judged = reviewed(pupil, games)
        score = evaluate([pupil, reviewer], rules, players, games * _GAP_DEALS, seed).bots[0]
        margin = max(abs(bound - score.win_rate) for bound in score.win_rate_ci)
        gap = [round(fair_share - score.win_rate, 4), round(margin, 4)]
        results["gaps"][pupil] = {"cost": _total_cost(played, judged), "gap": gap}
        wrong = judged.costs > 0
        errors.append([part[wrong] for part in (*played[:2], judged.best, judged.costs)])
    results["gap_games"] = games * _GAP_DEALS * players
    if not thorough:
        return results

    joined = [np.concatenate(part, dtype=part[0].dtype) for part in zip(*errors, strict=True)]
    order = random.permutation(len(joined[0]))
    states, actions, best, costs = (part[order] for part in joined)
    some = slice(games * _NOISE_MOVES)
    first, second = (judge(file, rules, states[some], actions[some], (t,)).costs for t in TWINS)
    noise = float(np.sqrt(np.mean(np.square((first - second) / 2))))
    results |= {"noise": round(noise, 4), "noise_moves": len(first), "grades": {}}
    grades = np.array([grade_of(cost, goal_of(rules)) for cost in costs])
    for grade in GRADES[1:]:
        rows = np.flatnonzero(grades == grade)[: games * _PLAYED_OUT]
        better, worse = (
            play_out(file, rules, states[rows], move[rows]) for move in (best, actions)
        )
        cost, played_out = round(float(costs[rows].mean()), 4), _mean(better - worse)
        results["grades"][grade] = {"moves": len(rows), "cost": cost, "played_out": played_out}
    return results | {"calibration": _calibration(*own)}


def timing(reviewer: str, seed: int, matches: int = 20) -> dict[str, Any]:
    """Processor seconds to review one seat of a match, beside those to play it."""
    coach, bots = Coach(reviewer), [load(name, seed) for name in ("hard", reviewer)]
    playing, reviewing, decisions = [], [], []
    for number in range(matches + 1):
        game, start = Game("match", 2, seed + number), time.process_time()
        while game.to_move is not None:
            game.step(bots[game.to_move].act(game.observe(game.to_move)))
        played = time.process_time()
        moves = coach.review(game).moves
        if number:  # the first loads the kernels
            playing.append(played - start)
            reviewing.append(time.process_time() - played)
            decisions.append(len(moves))
    return {
        "matches": matches,
        "decisions": round(statistics.fmean(decisions)),
        "median_seconds": round(statistics.median(reviewing), 3),
        "longest_seconds": round(max(reviewing), 3),
        "times_playing_it": round(sum(reviewing) / sum(playing), 1),
    }


def fingerprint(reviewer: str, knocking: bool = False) -> str:
    """Of the networks measured here, costs included, so that a test can tell stale figures."""
    return checksum("", BotFile(networks_of(read_bot_file(reviewer), knocking)).tensors())[:16]


def _total_cost(played: Played, judged: Judged) -> list[float]:
    return _mean(np.bincount(played.games, judged.costs, len(played.won)))


def _mean(values: Array) -> list[float]:
    margin = _Z * values.std(ddof=1) / math.sqrt(len(values))
    return [round(float(values.mean()), 4), round(float(margin), 4)]


def _calibration(played: Played, judged: Judged) -> list[dict[str, Any]]:
    """Decisions of one game share its result, so the intervals are over games."""
    bands = []
    for low, high in itertools.pairwise(_BANDS):
        within = (low <= judged.chances) & (judged.chances < high)
        counts = np.bincount(played.games[within], minlength=len(played.won))
        won = float(counts @ played.won / counts.sum())
        margin = _Z * math.hypot(*(counts * (played.won - won))) / counts.sum()
        said = round(float(judged.chances[within].mean()), 4)
        bands.append({"from": low, "said": said, "won": [round(won, 4), round(float(margin), 4)]})
    return bands
