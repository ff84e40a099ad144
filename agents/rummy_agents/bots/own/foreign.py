"""A torch module that was trained elsewhere: finding how it is called, and what it would play."""

import contextlib
import inspect
from collections.abc import Iterator, Sequence
from typing import Any

from rummy_agents.bots.importing import failure
from rummy_agents.bots.own.network import masked_softmax, torch
from rummy_agents.bots.own.saved_file import Form
from rummy_env import NUM_ACTIONS, Observation, RummyError
from rummy_env._support.arrays import Array
from rummy_env._support.checks import brief


class ForeignPolicy(torch.nn.Module):  # type: ignore[misc]
    """The module, from what its form gives to each move's probability."""

    def __init__(self, module: Any, form: Form, temperature: float, takes_dict: bool) -> None:
        super().__init__()
        self.module, self.form, self.temperature = module, form, temperature
        self._takes_dict, self._takes_masks = takes_dict, _needs_two_arguments(module)
        weights = (each for each in module.parameters() if each.is_floating_point())
        like = next(weights, torch.empty(0))
        self._device, self._dtype = like.device, like.dtype
        self.training = False  # not `eval()`, which the caller's module gets only for a while

    def forward(self, seen: Any, allowed: Any) -> Any:
        return masked_softmax(self.logits(seen, allowed).float() / self.temperature, allowed)

    def logits(self, seen: Any, allowed: Any) -> Any:
        seen = seen.to(self._dtype)
        if self._takes_dict:
            seen = {"observation": seen, "action_mask": allowed.to(self._dtype)}
        # The mask is copied, since a module may work in place.
        outputs = self.module(seen, allowed.clone()) if self._takes_masks else self.module(seen)
        return outputs[0] if isinstance(outputs, tuple | list) and outputs else outputs

    def inputs(self, positions: Observation) -> list[Any]:
        arrays = self.form.of(positions["observation"], positions["action_mask"])
        return [torch.as_tensor(array, device=self._device) for array in arrays]

    def probabilities(self, positions: Observation) -> Array:
        try:
            with torch.no_grad():
                shares: Array = self(*self.inputs(positions)).cpu().numpy()
        except Exception as error:
            raise RummyError(f"the module failed: {failure(error)}") from error
        return shares


def fitting_policy(
    module: Any, forms: Sequence[Form], temperature: float, example: Observation
) -> ForeignPolicy:
    """The module with the first of these forms that it accepts."""
    lengths, causes = [], dict[bool, str]()
    for form in forms:
        for takes_dict in (True, False) if form.observe == "dict" else (False,):
            policy = ForeignPolicy(module, form, temperature, takes_dict)
            seen, allowed = policy.inputs(example)
            try:
                with torch.no_grad():
                    logits = policy.logits(seen, allowed)
            except Exception as error:
                causes.setdefault(takes_dict, "in a dict, " * takes_dict + failure(error))
            else:
                _check_logits(logits, len(seen))
                return policy
        lengths.append(str(seen.shape[1]))
    raise RummyError(
        f"the module does not take observe={forms[0].observe!r}, which is float32 of shape "
        f"[batch, {' or '.join(lengths)}]: {'; alone, '.join(causes.values())}"
    )


@contextlib.contextmanager
def evaluating(module: Any) -> Iterator[None]:
    """Eval mode for a while, since the caller may be in the middle of training."""
    modes = [(part, part.training) for part in module.modules()]
    module.eval()
    try:
        yield
    finally:
        for part, mode in modes:
            part.training = mode


def _needs_two_arguments(module: Any) -> bool:
    try:
        parameters = inspect.signature(module.forward).parameters.values()
    except ValueError:  # TorchScript, whose schema counts `self` too
        return sum(not each.has_default_value() for each in module.forward.schema.arguments) > 2
    needed = (p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)
    return sum(needed) > 1


def _check_logits(logits: Any, batch: int) -> None:
    wanted = f"the module must return logits of shape [batch, {NUM_ACTIONS}]"
    if not torch.is_tensor(logits):
        raise RummyError(f"{wanted}, or a tuple that begins with them, not {brief(logits)}")
    if logits.shape != (batch, NUM_ACTIONS):
        raise RummyError(f"{wanted}, but for a batch of {batch} gave {list(logits.shape)}")
    # Taken for logits, probabilities would give a bot that plays almost at random.
    if (logits >= 0).all() and ((logits.sum(1) - 1).abs() < 1e-3).all():
        raise RummyError(f"{wanted}, but gave probabilities: leave out its last softmax")
