"""The forms that an observation can take: as it is, scaled, or analysed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from rummy_agents.analysis.knocking import any_knocking
from rummy_agents.bots.protocol import checked_rows
from rummy_agents.features.v1.analysis import Analysis
from rummy_agents.features.v1.analysis_layout import (
    ANALYSIS_VERSION,
    CARD_COLUMNS,
    LIMIT,
    SUMMARY_COLUMNS,
)
from rummy_agents.features.v3.analysis import (
    DEADWOOD_CARD_COLUMNS,
    DEADWOOD_SUMMARY_COLUMNS,
    WITH_DEADWOOD,
    analysis_of,
)
from rummy_env import OBSERVATION_SIZES, Observation, Rules
from rummy_env._support.checks import one_of, whole_number
from rummy_env.engine.bits import CARDS
from rummy_env.observation import HIGHS, observation_space

FORMS = ("dict", "flat", "analysis")

# By an observation's size, which tells its environment version.
_HIGHS = {len(highs): highs.astype(np.float32) for highs in HIGHS}


def analyse(observation: Observation, version: int = ANALYSIS_VERSION) -> Analysis:
    """Hand analysis of one observation or a batch. It reads nothing else, so knows no hidden card.

    Args:
        observation: `observation` [entry] and `action_mask` [action], or a batch of them with a row
            for each position. Tensors on a GPU are analysed there, and give tensors.
        version: The analysis's, whose columns never change. Version 2 adds deadwood, for Gin.

    Returns:
        `cards` [card, column], `summary` [column] and the sensible moves' `action_mask` [action].
        For a batch, each has a row for each position.
    """
    version = whole_number("the analysis's version", version, 1, WITH_DEADWOOD)
    batched = isinstance(observation, Mapping) and np.ndim(observation.get("observation", 0)) > 1
    analysis = analysis_of(*checked_rows(observation, batched=batched), version)
    return analysis if batched else Analysis(*(rows[0] for rows in analysis))


def checked_form(observe: object) -> str:
    """The one of FORMS that an `observe` argument names."""
    return one_of("way to observe", observe, FORMS)


def space_of(form: str, version: int, rules: Rules) -> spaces.Space[Any]:
    """A form's space in an environment version. Those that are one Box leave the mask out."""
    if form == "dict":
        return observation_space(version)
    if form == "flat":
        return spaces.Box(0, 1, (OBSERVATION_SIZES[version],), np.float32)
    size = CARDS * len(CARD_COLUMNS) + len(SUMMARY_COLUMNS)
    if rules.knocking:
        size += CARDS * len(DEADWOOD_CARD_COLUMNS) + len(DEADWOOD_SUMMARY_COLUMNS)
    return spaces.Box(-LIMIT, LIMIT, (size,), np.float32)


def in_form(form: str, observation: Observation) -> Observation:
    """Put what an environment gave into one of FORMS.

    Args:
        form: `dict` changes nothing, `flat` scales each entry to 0..1, and `analysis` gives the
            hand analysis as one vector, with the mask of sensible moves. Under knocking, that is
            its version 2.
        observation: `observation` [..., entry] and `action_mask` [..., action].
    """
    seen, mask = observation["observation"], observation["action_mask"]
    if form == "flat":
        seen = seen / _HIGHS[seen.shape[-1]]
    elif form == "analysis":
        analysis = analyse(observation, WITH_DEADWOOD if any_knocking(seen) else ANALYSIS_VERSION)
        seen, mask = analysis.vector(), analysis.action_mask
    return {"observation": seen, "action_mask": mask}


def for_gymnasium(form: str, seen: Observation) -> tuple[Any, Observation]:
    """Split what `in_form` gave into the observation and what goes in `info`: a Box's mask."""
    if form == "dict":
        return seen, {}
    return seen["observation"], {"action_mask": seen["action_mask"]}
