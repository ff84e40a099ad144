"""Comparing an exported model with the bot it was made from."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.learned.onnx_bot import INPUTS, OnnxModel
from rummy_agents.bots.rules.bot import RuleBot
from rummy_agents.export.result import ExportCheck
from rummy_env import PRESETS, BatchEnv, Observation, Rules, RummyError
from rummy_env._support.arrays import Array
from rummy_env.engine.state import MAX_PLAYERS

SETTINGS = [
    (PRESETS[name], size) for name in ("basic", "match") for size in range(2, MAX_PLAYERS + 1)
]
HOUSE_SETTINGS = [
    (PRESETS["printed"], 2),
    (Rules(must_discard=True, meld_first=True), 2),
    (Rules(ace_high=True, hand_size=5, ace_points=15, must_discard=True, restock="end"), 3),
    (PRESETS["printed"].replace(hand_size=10, meld_first=True), 4),
]
POSITIONS = 2000
TOLERANCE = 1e-3  # room for sums in another order, magnified by a sharp policy

_GAMES_EACH, _MOVES = 6, 400  # long enough for reshuffles, and for matches to be decided


def real_positions(
    bot: NetworkBot,
    settings: Sequence[tuple[Rules, int]],
    count: int,
    seed: int = 0,
    version: int = 0,
) -> Observation:
    """Positions from the bot's games and from rule bots', which reach some that it avoids.

    Args:
        bot: Plays a quarter of the games.
        settings: Rules and table sizes, which get equal shares of the positions.
        count: How many positions.
        seed: Decides the deals and which positions are kept.
        version: The environment version of the observations.

    Returns:
        `observation` [count, entry] and `action_mask` [count, action].
    """
    players = [bot, *(RuleBot(name, seed, False) for name in ("guide", "holder", "random"))]
    games = np.arange(_GAMES_EACH * len(players)).reshape(len(players), _GAMES_EACH)
    random, kept = np.random.default_rng(seed), []
    shares = np.array_split(range(count), len(settings))
    for (rules, size), share in zip(settings, shares, strict=True):
        env = BatchEnv(games.size, rules, size, version=version)
        seen = [env.reset(int(random.integers(2**31)))]
        for _ in range(_MOVES):
            turns = zip(players, games, strict=True)
            actions = [player.act_batch(_rows(seen[-1], own)) for player, own in turns]
            seen.append(env.step(np.concatenate(actions))[0])
        chosen = random.choice(len(seen) * games.size, len(share), replace=False)
        kept.append(_rows(_joined(seen), chosen))
    return _joined(kept)


def _rows(batch: Observation, rows: Array | slice) -> Observation:
    return {key: batch[key][rows] for key in INPUTS}


def _joined(batches: Sequence[Observation]) -> Observation:
    return {key: np.concatenate([batch[key] for batch in batches]) for key in INPUTS}


def compare(model: OnnxModel, bot: NetworkBot) -> ExportCheck:
    """Run both on POSITIONS real positions, under house rules too if the model can see them."""
    settings = SETTINGS + HOUSE_SETTINGS if model.version else SETTINGS
    positions = real_positions(bot, settings, POSITIONS, version=model.version)
    found, values = model.run(positions["observation"], positions["action_mask"])
    expected, expected_values = bot.predict(positions)
    gaps = np.abs(np.column_stack([found - expected, values - expected_values])).max(axis=1)
    illegal = ((found != 0) & (positions["action_mask"] == 0)).any(axis=1)
    within = gaps <= TOLERANCE  # false for a NaN
    # Moves that the bot likes equally, to within the tolerance, are all its best.
    shortfall = expected.max(axis=1) - expected[np.arange(len(found)), found.argmax(axis=1)]
    return ExportCheck(
        bot=bot.name,
        positions=len(gaps),
        differing=int(np.count_nonzero(illegal | ~within)),
        other_moves=int(np.count_nonzero(shortfall > 2 * TOLERANCE)),
        largest_difference=float(gaps.max()),
    )


def check_model(model: bytes, bot: NetworkBot) -> float:
    """A new model's largest difference from its bot. One above TOLERANCE is an error."""
    result = compare(OnnxModel(model), bot)
    if not result.passed:
        raise RummyError(f"in onnxruntime {onnxruntime.__version__} {result}: nothing was written")
    return result.largest_difference
