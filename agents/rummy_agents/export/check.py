"""Comparing an exported model with the bot it was made from."""

import numpy as np
import onnxruntime

from rummy_agents.bots.learned.network_bot import NetworkBot
from rummy_agents.bots.learned.onnx_bot import OnnxModel
from rummy_agents.bots.positions import POSITIONS, TOLERANCE, real_positions
from rummy_agents.export.result import ExportCheck
from rummy_env import PRESETS, Rules, RummyError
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
