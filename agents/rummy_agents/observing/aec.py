"""The PettingZoo environment, with scaled or analysed observations."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import BaseWrapper

from rummy_agents.observing.forms import checked_form, in_form, space_of
from rummy_env import Rules, RummyError
from rummy_env._support.checks import brief
from rummy_env.observation import observation_space


def observed(
    env: AECEnv[str, Any, Any], observe: str = "analysis", *, with_mask: bool = False
) -> AECEnv[str, Any, Any]:
    """Wrap `rummy_env.env()` so that each agent sees one float Box, with its mask in `info`.

    Args:
        env: The AEC environment, with its own observations.
        observe: `analysis` for the hand analysis, or `flat` for the observation scaled to 0..1.
            With `dict`, `env` is returned as it is.
        with_mask: Give a dict of `observation` and `action_mask` instead, as some libraries need.
    """
    form = checked_form(observe)
    if not isinstance(env, AECEnv) or any(
        env.observation_space(agent) != observation_space(_version_of(env))
        for agent in env.possible_agents
    ):
        raise RummyError(
            f"observed() needs rummy_env.env() with its own observations, not {brief(env)}; "
            "the Gymnasium environments take observe= themselves"
        )
    return env if form == "dict" else ObservedEnv(env, form, with_mask)


def _version_of(env: AECEnv[str, Any, Any]) -> int:
    return getattr(env.unwrapped, "version", 0)


class ObservedEnv(BaseWrapper[str, Any, Any]):
    """What `observed` returns, for a `form` other than `dict`."""

    def __init__(self, env: AECEnv[str, Any, Any], form: str, with_mask: bool) -> None:
        super().__init__(env)
        self._form, self._with_mask = form, with_mask
        self.observation_spaces = {agent: self._new_space() for agent in env.possible_agents}

    @property
    def np_random(self) -> Any:
        return self.unwrapped.np_random  # type: ignore[attr-defined]

    @np_random.setter
    def np_random(self, random: np.random.Generator) -> None:
        self.unwrapped.np_random = random  # type: ignore[attr-defined]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def observe(self, agent: str) -> Any:
        seen = self._seen(agent)
        return seen if self._with_mask else seen["observation"]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        super().reset(seed, options)
        self._add_masks()

    def step(self, action: int | None) -> None:
        super().step(action)
        self._add_masks()

    def _new_space(self) -> spaces.Space[Any]:
        box = space_of(self._form, _version_of(self), getattr(self.unwrapped, "rules", Rules()))
        mask = observation_space()["action_mask"]  # type: ignore[index]
        return spaces.Dict(observation=box, action_mask=mask) if self._with_mask else box

    def _seen(self, agent: str) -> Any:
        return in_form(self._form, self.env.observe(agent))  # type: ignore[arg-type]

    def _add_masks(self) -> None:
        if not self._with_mask:
            self.infos = {
                agent: info | {"action_mask": self._seen(agent)["action_mask"]}
                for agent, info in self.env.infos.items()
            }
