"""A bot from a policy that another library trained."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from rummy_agents.observing.forms import checked_form, in_form
from rummy_env import Observation
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.devices import backend_for_input


class PolicyBot:
    """Plays a policy that another library trained.

    Args:
        policy: Called with observations [row, entry] and boolean masks [row, action]. It returns
            an action for each row.
        observe: The form of observation that the policy was trained on: `analysis`, `flat`, or
            `dict` for the environment's own int8 entries.
        name: What results call the bot.
    """

    def __init__(
        self,
        policy: Callable[[Array, Array], ArrayLike],
        observe: str = "analysis",
        name: str = "policy",
    ) -> None:
        self.name = name
        self._policy, self._form = policy, checked_form(observe)

    def act(self, observation: Observation) -> int:
        """The policy's action for one position.

        Args:
            observation: The environment's `observation` [entry] and `action_mask` [action].
        """
        batch = {key: CPU.given(row)[None] for key, row in observation.items()}
        return int(self.act_batch(batch)[0])

    def act_batch(self, observations: Observation) -> Array:
        """The policy's action for each row of a batch.

        Args:
            observations: The environment's `observation` [row, entry] and `action_mask`
                [row, action].
        """
        backend = backend_for_input(observations["observation"])
        if backend.is_gpu:
            observations = {key: CPU.given(rows) for key, rows in observations.items()}
        seen = in_form(self._form, observations)
        actions: Array = backend.array(self._policy(seen["observation"], seen["action_mask"] != 0))
        return actions
