"""A bot from a policy that another library trained."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from rummy_agents.observing.forms import checked_form, in_form
from rummy_env import Observation
from rummy_env._support.arrays import Array
from rummy_env.engine.backends.cpu import CPU
from rummy_env.engine.backends.devices import backend_for_input


class PolicyBot:
    """Plays `policy(observations, masks)`, which returns an action for each row of a batch.

    The observations are an array in the form that `observe` names, and the masks are booleans.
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
        """The policy's action for one observation."""
        batch = {key: CPU.given(row)[None] for key, row in observation.items()}
        return int(self.act_batch(batch)[0])

    def act_batch(self, observations: Observation) -> Array:
        """The policy's action for each row of a batch."""
        backend = backend_for_input(observations["observation"])
        if backend.is_gpu:
            observations = {key: CPU.given(rows) for key, rows in observations.items()}
        seen = in_form(self._form, observations)
        actions: Array = backend.array(self._policy(seen["observation"], seen["action_mask"] != 0))
        return actions
