"""A user's torch module: made, loaded and called with every mistake put in one line."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rummy_agents.bots.importing import failure, import_factory
from rummy_agents.bots.own.inputs import NetworkInputs
from rummy_env import NUM_ACTIONS, RummyError
from rummy_env._support.arrays import Array, DeviceArray
from rummy_env._support.checks import brief
from rummy_env.engine.bits import CARDS
from rummy_env.observation import HIGHS

# This package runs without torch, and imports this file only for someone who has a torch module.
torch: Any = importlib.import_module("torch")

_OUTPUTS = {"logits": (NUM_ACTIONS,), "value": (), "reading": (CARDS, 4)}


class OwnNetwork:
    """The module that `module:factory` makes from its arguments, in eval mode."""

    def __init__(
        self,
        name: str,
        arguments: Mapping[str, Any],
        version: int,
        seed: int = 0,
        device: Any = "cpu",
    ) -> None:
        factory = import_factory(name)
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(seed)
            try:
                module = factory(**arguments)
            except Exception as error:
                raise RummyError(f"cannot make network {name}: {failure(error)}") from error
        if not isinstance(module, torch.nn.Module):
            raise RummyError(f"{name} must make a torch.nn.Module, not {brief(module)}")
        self.name, self.module, self.device = name, module.to(device).eval(), device
        self._highest = torch.tensor(HIGHS[version], dtype=torch.float32, device=device)

    def weights(self) -> dict[str, Array]:
        """A copy of the module's state."""
        try:
            state = self.module.state_dict()
            return {name: np.array(each.cpu().numpy(), order="C") for name, each in state.items()}
        except (AttributeError, TypeError, ValueError, RuntimeError) as error:
            raise RummyError(f"cannot save network {self.name}: {failure(error)}") from error

    def load(self, weights: Mapping[str, DeviceArray]) -> None:
        state = {name: w if torch.is_tensor(w) else torch.tensor(w) for name, w in weights.items()}
        try:
            self.module.load_state_dict(state)
        except RuntimeError as error:
            cause = " ".join(str(error).split("\n")[1:2]).strip()[:300]
            raise RummyError(f"the saved weights do not fit network {self.name}: {cause}") from None

    def __call__(self, inputs: Sequence[DeviceArray]) -> Sequence[Any]:
        """The checked outputs for `OwnFeatures.inputs`: logits, value, and perhaps reading."""
        tensors = [torch.as_tensor(array, device=self.device) for array in inputs]
        try:
            outputs = self.module(self.inputs(*tensors))
        except torch.OutOfMemoryError:
            raise  # not the module's fault
        except Exception as error:
            raise RummyError(f"network {self.name} failed: {failure(error)}") from error
        self._check_shapes(outputs, len(inputs[0]))
        # In an update the loss is checked instead, which saves waiting for a device.
        if not torch.is_grad_enabled():
            self._check_numbers(logits=outputs[0].where(tensors[1], 0), value=outputs[1])
        return outputs  # type: ignore[no-any-return]

    def inputs(self, observation: Any, *others: Any) -> NetworkInputs:
        # Copies, since the trainer keeps these and a module may work in place.
        return NetworkInputs(observation / self._highest, *(each.clone() for each in others))

    def _check_shapes(self, outputs: Any, batch: int) -> None:
        are_tensors = isinstance(outputs, tuple | list) and all(map(torch.is_tensor, outputs))
        if not are_tensors or len(outputs) not in (2, 3):
            given = "one tensor" if torch.is_tensor(outputs) else " ".join(brief(outputs).split())
            raise RummyError(f"network {self.name} must return (logits, value), not {given}")
        for (what, shape), output in zip(_OUTPUTS.items(), outputs, strict=False):
            if output.shape != (batch, *shape) or output.dtype != torch.float32:
                wanted = ", ".join(map(str, ["batch", *shape]))
                raise RummyError(
                    f"network {self.name} must return {what} as float32 of shape [{wanted}], but "
                    f"for a batch of {batch} gave {output.dtype} of shape {list(output.shape)}"
                )

    def _check_numbers(self, **outputs: Any) -> None:
        are_finite = torch.stack([output.isfinite().all() for output in outputs.values()])
        for what, is_finite in zip(outputs, are_finite.tolist(), strict=True):
            if not is_finite:
                raise RummyError(f"network {self.name} gave NaN or infinity in its {what}")


def masked_softmax(logits: Any, allowed: Any) -> Any:
    """[row, action]: probabilities from tensors, with none for a move that is not allowed."""
    lowest = torch.finfo(torch.float32).min  # finite, so that a row with no move gives no NaN
    return torch.where(allowed, logits, lowest).softmax(1) * allowed
