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
    """Hand analysis of one observation, or of a batch with a row for each.

    It reads nothing but the observation, so it knows no hidden card. A version's columns are fixed.
    Tensors on a GPU are analysed there, and give tensors.
    """
    whole_number("the analysis's version", version, 1, ANALYSIS_VERSION)
    batched = isinstance(observation, Mapping) and np.ndim(observation.get("observation", 0)) > 1
    analysis = analysis_of(*checked_rows(observation, batched=batched))
    return analysis if batched else Analysis(*(rows[0] for rows in analysis))


def checked_form(observe: object) -> str:
    return one_of("way to observe", observe, FORMS)


def space_of(form: str, version: int) -> spaces.Space[Any]:
    """The form's space. Those that are one Box leave the mask out."""
    if form == "dict":
        return observation_space(version)
    if form == "flat":
        return spaces.Box(0, 1, (OBSERVATION_SIZES[version],), np.float32)
    return spaces.Box(
        -LIMIT, LIMIT, (CARDS * len(CARD_COLUMNS) + len(SUMMARY_COLUMNS),), np.float32
    )


def in_form(form: str, observation: Observation) -> Observation:
    """An environment's observation or batch, with the form's `observation` and `action_mask`."""
    seen, mask = observation["observation"], observation["action_mask"]
    if form == "flat":
        seen = seen / _HIGHS[seen.shape[-1]]
    elif form == "analysis":
        analysis = analyse(observation)
        seen, mask = analysis.vector(), analysis.action_mask
    return {"observation": seen, "action_mask": mask}


def for_gymnasium(form: str, seen: Observation) -> tuple[Any, Observation]:
    """What `in_form` gave, as a member of the form's space and what that leaves for `info`."""
    if form == "dict":
        return seen, {}
    return seen["observation"], {"action_mask": seen["action_mask"]}
