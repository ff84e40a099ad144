"""The cross-table of the shipped bots, in the six classic settings and in Gin."""

import itertools
import math
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks.bots.common import GIN, SEED, SETTINGS, fingerprint, plain, read, write
from rummy_agents import DIFFICULTIES, LEARNED_BOTS, evaluate
from rummy_agents.arena.published import STRENGTH_FILE

RIVALS = ("guide", "counter", "holder")
BOTS = (*reversed(DIFFICULTIES), *reversed(RIVALS))
LADDER = [(upper, lower) for lower, upper in itertools.pairwise(DIFFICULTIES)]
MEASURED = SETTINGS | {GIN: ("gin", 2)}
_ROUNDS_PER_MATCH = 5  # roughly, so that a cell costs about the same under either preset
_GIN_MATCHES = {48_000: 10_000, 12_000: 2_000, 3_000: 600}  # in place of so many rounds


def measure(workers: int, *, keep: bool) -> None:
    files, earlier = fingerprints(), read(STRENGTH_FILE)
    changed = {
        kind: {name for name in now if earlier.get(kind, {}).get(name) != now[name]}
        for kind, now in files.items()
    }
    cells = {
        (setting, bot, rival): score
        for setting, table in (earlier.get("settings", {}) if keep else {}).items()
        for bot, row in table.items()
        for rival, score in row.items()
        if not changed["gin_files" if setting == GIN else "files"] & {bot, rival}
    }
    wanted = [
        (setting, bot, rival)
        for setting in MEASURED
        for bot, rival in [*itertools.product(BOTS, BOTS), ("random", "guide"), ("scorer", "guide")]
    ]
    pairings = [cell for cell in wanted if cell not in cells and not _is_mirror(*cell)]
    with ProcessPoolExecutor(workers) as pool:
        for played in pool.map(_play, pairings):
            cells |= played

    settings: dict[str, Any] = {}
    for setting, bot, rival in wanted:
        settings.setdefault(setting, {}).setdefault(bot, {})[rival] = cells[setting, bot, rival]
    write(STRENGTH_FILE, {"seed": SEED, **files, "settings": settings})


def fingerprints() -> dict[str, dict[str, str]]:
    return {
        "files": {name: fingerprint(name) for name in LEARNED_BOTS},
        "gin_files": {name: fingerprint(name, knocking=True) for name in LEARNED_BOTS},
    }


def _is_mirror(setting: str, bot: str, rival: str) -> bool:
    """With two seats, the same games give the cell across the diagonal."""
    return MEASURED[setting][1] == 2 and bot in BOTS and BOTS.index(bot) > BOTS.index(rival)


def _play(pairing: tuple[str, str, str]) -> dict[tuple[str, str, str], dict[str, Any]]:
    setting, bot, rival = pairing
    rules, players = MEASURED[setting]
    if bot == "expert" and rival in RIVALS:
        rounds = 48_000
    elif bot == "scorer":  # which is measured by its margins
        rounds = 3_000
    else:
        rounds = 12_000 if (bot, rival) in LADDER or rival == "guide" else 3_000
    games = {"basic": rounds, "match": rounds // _ROUNDS_PER_MATCH, "gin": _GIN_MATCHES[rounds]}[
        rules
    ]
    own, other = evaluate([bot, rival], rules, players, math.ceil(games / players), SEED).bots
    print(f"{setting}: {bot} v {rival} {own.win_rate:.1%}", flush=True)
    mirror = {(setting, rival, bot): plain(other)} if players == 2 else {}
    return mirror | {pairing: plain(own)}
