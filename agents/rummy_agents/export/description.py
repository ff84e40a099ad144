"""What a port needs beside the model: the layout, the actions, and samples to test itself on."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rummy_agents.bots.learned.goals import VALUE_MEANINGS
from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.loading import load
from rummy_agents.bots.positions import TOLERANCE
from rummy_agents.export.check import HOUSE_SETTINGS, SETTINGS
from rummy_env import (
    ACTION_NAMES,
    CARD_NAMES,
    ENV_IDS,
    LAYOUTS,
    OBSERVATION_SIZES,
    Game,
    Rules,
    View,
    action_id,
    observation_from_view,
)
from rummy_env.engine.actions import is_lay_down, is_meld, is_run_meld
from rummy_env.engine.layout import WIDE_BASE, WIDE_MAX
from rummy_env.engine.rule_fields import HOUSE_RULES, RULE_SPECS
from rummy_env.engine.state import MAX_AGE
from rummy_env.events import RESHUFFLE, TURN_OVER

DESCRIPTION_FORMAT = 1
_NO_VALUE = "nothing: this bot has no value, and gives zeros"

# Each is something that an encoder could get wrong.
_Case = Callable[[View], bool]
_USUAL_CASES: dict[str, _Case] = {
    "a draw": lambda view: view.phase == "draw" and view.turn > 6 and view.seat > 0,
    "a card taken from the pile": lambda view: view.taken is not None and view.turn > 4,
    "a set to meld": lambda view: any(is_meld(a) and not is_run_meld(a) for a in _actions(view)),
    "a card to lay off": lambda view: any(
        is_lay_down(a) and not is_meld(a) for a in _actions(view)
    ),
}
_MATCH_CASES: dict[str, _Case] = {
    "a later round": lambda view: view.round > 2,
    "a run with a high ace": lambda view: any(m[-2][0] + m[-1][0] == "KA" for m in view.melds),
}
_LONG_CASES: dict[str, _Case] = {
    "a reshuffle": lambda view: [event.move for event in view.history].count(RESHUFFLE) == 1,
    "a second reshuffle": lambda view: [e.move for e in view.history].count(RESHUFFLE) == 2,
    "ages at their limit": lambda view: view.turn > MAX_AGE + 10,
}
_HOUSE_CASES: dict[str, _Case] = {
    "a meld made this turn": lambda view: view.turn > 2 and view.history[-1].kind == "meld",
    "melds from earlier turns": lambda view: view.phase == "draw" and len(view.melds) > 1,
}
_TURNED_CASES: dict[str, _Case] = {
    "a stock that was turned over": lambda view: len(view.stock) == 9,
    "a second turn-over": lambda view: [e.move for e in view.history].count(TURN_OVER) == 2,
}


def describe(bot: NetworkBot, model: bytes, largest_difference: float, version: int) -> bytes:
    """The `.json` beside a model, with a line for each key and for each entry of a list.

    Args:
        bot: Gives the samples their outputs.
        model: The model file's bytes, which the description names by their digest.
        largest_difference: Between the model and the bot, as the check found it.
        version: The environment version whose observations the model takes.
    """
    actions, size = len(ACTION_NAMES), OBSERVATION_SIZES[version]
    description = {
        "format": DESCRIPTION_FORMAT,
        "environment": ENV_IDS[version],
        "bot": bot.name,
        "model_sha256": hashlib.sha256(model).hexdigest(),
        "inputs": {
            "observation": {"type": "int8", "shape": ["batch", size]},
            "action_mask": {"type": "int8", "shape": ["batch", actions]},
        },
        "outputs": {
            "probabilities": {"type": "float32", "shape": ["batch", actions]},
            "value": {"type": "float32", "shape": ["batch"]},
        },
        "reward": bot.reward,
        "value_meaning": VALUE_MEANINGS[bot.reward] if bot.estimates_value else _NO_VALUE,
        "tolerance": TOLERANCE,
        "largest_difference": largest_difference,
        "observation_size": size,
        "wide": {"base": WIDE_BASE, "max": WIDE_MAX},
        "layout": [dataclasses.asdict(part) for part in LAYOUTS[version].values()],
        "house_rules": [
            {"name": name, "default": RULE_SPECS[name].default, "choices": RULE_SPECS[name].choices}
            for name in (HOUSE_RULES if version else ())
        ],
        "cards": CARD_NAMES,
        "actions": ACTION_NAMES,
        "samples": list(_samples(bot, version)),
    }

    def written(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(written, value)) + "\n  ]"
        return json.dumps(value, separators=(",", ":"))

    lines = (f'  "{key}": {written(value)}' for key, value in description.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def is_description(path: Path) -> bool:
    """Whether an earlier export wrote this file."""
    try:
        return "model_sha256" in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def _samples(bot: NetworkBot, version: int) -> Iterator[dict[str, Any]]:
    searches = [
        (rules, size, "guide", _USUAL_CASES | (_MATCH_CASES if rules.target_score else {}))
        for rules, size in SETTINGS
    ]
    # Random players make long rounds.
    searches.append((Rules(target_score=250, out_bonus=150), 3, "random", _LONG_CASES))
    if version:
        searches += [(rules, size, "guide", _HOUSE_CASES) for rules, size in HOUSE_SETTINGS]
        searches.append((Rules.load("printed"), 3, "random", _TURNED_CASES))
    for rules, size, player, cases in searches:
        for about, view in _first_of_each(cases, rules, size, player):
            seen = observation_from_view(view, version=version)
            (probabilities,), (value,) = bot.predict({key: row[None] for key, row in seen.items()})
            yield {
                "about": f"{rules.name}, {size} players: {about}",
                "view": view.to_dict(),
                **{key: row.tolist() for key, row in seen.items()},
                "probabilities": [round(p, 7) or 0 for p in probabilities.tolist()],
                "value": round(float(value), 7),
            }


def _first_of_each(
    cases: dict[str, _Case], rules: Rules, size: int, name: str
) -> Iterator[tuple[str, View]]:
    """Play on until each case has come up, and yield the mover's view of it."""
    player, seeds, wanted = load(name, seed=0), np.random.default_rng(size), {**cases}
    while wanted:
        game = Game(rules, size, int(seeds.integers(2**31)))
        while wanted and game.to_move is not None:
            view = game.view(game.to_move)
            if about := next((about for about, holds in wanted.items() if holds(view)), None):
                del wanted[about]
                yield about, view
            game.step(player.act(game.observe(view.seat)))


def _actions(view: View) -> list[int]:
    return [action_id(move) for move in view.legal_moves]
