"""What `expert` does among copies of itself, beside what `guide` would do in the same positions."""

import collections
from typing import Any

import numpy as np

from benchmarks.bots.common import RESULTS, SEED, SETTINGS, fingerprint, write
from rummy_agents import load
from rummy_env import ACTION_NAMES, BatchEnv, split_observation
from rummy_env.engine.layout import WIDE_BASE

FILE = RESULTS / "habits.json"
_GAMES, _MOVES = 512, 400
_KINDS = np.array([name.split()[0] for name in ACTION_NAMES])
_TAKE = ACTION_NAMES.index("draw discard")
_STAGES = {"1 to 3": (1, 3), "4 to 6": (4, 6), "7 to 10": (7, 10), "11 on": (11, np.inf)}


def measure() -> None:
    settings = {name: _watch(*setting) for name, setting in SETTINGS.items()}
    write(FILE, {"files": {"expert": fingerprint("expert")}, "settings": settings})


def _watch(rules: str, players: int) -> dict[str, Any]:
    """For each habit: how often it showed, and how often it could have."""
    batch, expert, guide = (
        BatchEnv(_GAMES, rules, players),
        load("expert", SEED),
        load("guide", SEED),
    )
    counts: dict[str, Any] = collections.defaultdict(lambda: np.zeros(2, int))
    seen, laid_down = batch.reset(SEED), np.zeros(_GAMES, bool)
    for _ in range(_MOVES):
        played, advised = expert.act_batch(seen), guide.act_batch(seen)
        parts = split_observation(seen["observation"])
        own_turn = (parts["turn"].astype(int) @ [WIDE_BASE, 1] - 1) // players + 1
        drawing, discarding = _KINDS[played] == "draw", _KINDS[played] == "discard"
        holding = discarding & (_KINDS[advised] != "discard")
        last_card = parts["hand_sizes"][:, 0] == 1
        could_lay_down = discarding & ~last_card & (holding | laid_down)
        nearly_out = (parts["hand_sizes"][:, 1:players] <= 3).any(axis=1)

        habits = {
            f"Holds a meld or lay-off back, turns {name}": (
                holding,
                could_lay_down & (first <= own_turn) & (own_turn <= last),
            )
            for name, (first, last) in _STAGES.items()
        } | {
            "Holds one back when a rival has 3 cards or fewer": (
                holding,
                could_lay_down & nearly_out,
            ),
            "Takes a discard that `guide` takes": (played == _TAKE, drawing & (advised == _TAKE)),
            "Takes a discard that `guide` leaves": (played == _TAKE, drawing & (advised != _TAKE)),
            "Discards the card that `guide` does": (
                played == advised,
                discarding & ~holding & ~last_card,
            ),
        }
        for name, (shown, chance) in habits.items():
            counts[name] += (shown & chance).sum(), chance.sum()
        laid_down = ~drawing & ~discarding
        seen = batch.step(played)[0]
    return {name: count.tolist() for name, count in counts.items()}
