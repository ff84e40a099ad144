"""Every call that JavaScript and C can make, and the structures that those take."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rummy_agents.export.portable import bot_calls, game_calls, position_calls
from rummy_env.engine import single
from rummy_env.engine.backends.portable.calls import Struct, parameters_of

CALLS: tuple[Callable[..., int], ...] = (
    game_calls.start,
    game_calls.step,
    game_calls.forfeit,
    game_calls.observe,
    game_calls.get_status,
    game_calls.check_pass,
    game_calls.plan_knock,
    game_calls.get_knock,
    game_calls.best_melds,
    position_calls.lay_out,
    bot_calls.rule_bot_act,
    bot_calls.bot_network,
    bot_calls.bot_act,
    bot_calls.bot_predict,
)

STRUCTS: dict[str, np.dtype[Any]] = {
    how.name: how.dtype
    for call in CALLS
    for how in parameters_of(call).values()
    if isinstance(how, Struct)
}

OUTCOMES = {
    single.PLAYED: "played",
    single.LAID_DOWN: "laid_down",
    single.DREW_KNOWN_CARD: "drew_known_card",
    single.RESTOCKED: "restocked",
    single.ROUND_ENDED: "round_ended",
    single.DECLINED: "declined",
}
"""What `step` can bring about."""
