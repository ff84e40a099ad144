"""The forms that an observation can take: as it is, scaled, or analysed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from rummy_agents.bots.protocol import checked_rows
from rummy_agents.features.v1.analysis import Analysis, analysis_of
from rummy_agents.features.v1.analysis_layout import (
    ANALYSIS_VERSION,
    CARD_COLUMNS,
    LIMIT,
    SUMMARY_COLUMNS,
)
from rummy_env import OBSERVATION_SIZES, Observation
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
        version: The analysis's, whose columns never change.

    Returns:
        `cards` [card, column], `summary` [column] and the sensible moves' `action_mask` [action].
        For a batch, each has a row for each position.
    """
    whole_number("the analysis's version", version, 1, ANALYSIS_VERSION)
    batched = isinstance(observation, Mapping) and np.ndim(observation.get("observation", 0)) > 1
    analysis = analysis_of(*checked_rows(observation, batched=batched))
    return analysis if batched else Analysis(*(rows[0] for rows in analysis))


def checked_form(observe: object) -> str:
    """The one of FORMS that an `observe` argument names."""
    return one_of("way to observe", observe, FORMS)


def space_of(form: str, version: int) -> spaces.Space[Any]:
    """A form's space in an environment version. Those that are one Box leave the mask out."""
    if form == "dict":
        return observation_space(version)
    if form == "flat":
        return spaces.Box(0, 1, (OBSERVATION_SIZES[version],), np.float32)
    return spaces.Box(
        -LIMIT, LIMIT, (CARDS * len(CARD_COLUMNS) + len(SUMMARY_COLUMNS),), np.float32
    )


def in_form(form: str, observation: Observation) -> Observation:
    """Put what an environment gave into one of FORMS.

    Args:
        form: `dict` changes nothing, `flat` scales each entry to 0..1, and `analysis` gives the
            hand analysis as one vector, with the mask of sensible moves.
        observation: `observation` [..., entry] and `action_mask` [..., action].
    """
    seen, mask = observation["observation"], observation["action_mask"]
    if form == "flat":
        seen = seen / _HIGHS[seen.shape[-1]]
    elif form == "analysis":
        analysis = analyse(observation)
        seen, mask = analysis.vector(), analysis.action_mask
    return {"observation": seen, "action_mask": mask}


def for_gymnasium(form: str, seen: Observation) -> tuple[Any, Observation]:
    """Split what `in_form` gave into the observation and what goes in `info`: a Box's mask."""
    if form == "dict":
        return seen, {}
    return seen["observation"], {"action_mask": seen["action_mask"]}
