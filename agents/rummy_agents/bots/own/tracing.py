"""Recording what a torch module computes, as ONNX operations."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

from rummy_agents.bots.own.network import torch
from rummy_agents.graph.tensor import OPSET

TRACED_BATCH = 7  # any size would do but 1, which broadcasts


def traced(
    module: Any, example: Sequence[Any], inputs: Sequence[str], outputs: Sequence[str]
) -> bytes:
    """An ONNX model with these names, for batches of any size. Torch's errors are passed on."""
    written = io.BytesIO()
    # The tracing exporter needs no further package. It warns that a trace may not hold for other
    # inputs, which the callers' checks then test.
    with warnings.catch_warnings(action="ignore"), torch.enable_grad():
        if any(isinstance(part, torch.jit.ScriptModule) for part in module.modules()):
            # The exporter takes TorchScript as a whole, and not as a part of a plain module.
            module = torch.jit.trace(module, tuple(example), check_trace=False)
        torch.onnx.export(
            module,
            tuple(example),
            written,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: "batch"} for name in (*inputs, *outputs)},
            opset_version=OPSET,
            dynamo=False,
        )
    return written.getvalue()
