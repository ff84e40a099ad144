"""The Muon optimiser: momentum, with each matrix's step made nearly orthogonal.

torch has one, but it works in bfloat16, which most processors emulate. There it costs more than
the rest of an update put together.
"""

import collections
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.05
_ITERATIONS = 5
_QUINTIC = 3.4445, -4.7750, 2.0315  # Keller Jordan's coefficients for Newton-Schulz
_ADAM_SIZE = 0.2  # the typical size of an entry of Adam's step, so that one rate suits both


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = collections.defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    by_shape[matrix.shape].append(matrix)
            # A call to torch costs more than a small product, so equal shapes share one call.
            for matrices in by_shape.values():
                self._move(matrices, group["lr"])

    def _move(self, matrices: list[Any], rate: float) -> None:
        for matrix in matrices:
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        gradients = [matrix.grad for matrix in matrices]
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        ahead = torch.stack(gradients).lerp_(torch.stack(momenta), _MOMENTUM)
        directions, size = orthogonalised(ahead), _ADAM_SIZE * max(matrices[0].shape) ** 0.5
        torch._foreach_mul_(matrices, 1 - rate * _WEIGHT_DECAY)
        torch._foreach_sub_(matrices, directions.contiguous().unbind(), alpha=rate * size)


def orthogonalised(matrices: Tensor) -> Tensor:
    """A stack with the same singular vectors and singular values near 1, by Newton-Schulz."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    linear, cubic, quintic = _QUINTIC
    matrices = matrices / torch.linalg.matrix_norm(matrices, keepdim=True).clamp(min=1e-12)
    for _ in range(_ITERATIONS):
        gram = torch.bmm(matrices, matrices.mT)
        higher = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, higher, matrices, beta=linear)
    return matrices
