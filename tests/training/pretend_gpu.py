"""A stand-in for CUDA that is as strict about where a tensor is, and notes every wait for it.

Tensors really stay on the CPU, with a mark on the storage of those that claim to be on a GPU. So
a run gives the CPU's own numbers, and fails where a real GPU would refuse to mix the two.
"""

import contextlib
import functools
import types

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from rummy_env.engine.backends import devices as backends
from rummy_env.engine.backends.tensors import TensorBackend

CPU = torch.device("cpu")
READS = {"item", "tolist", "__bool__", "__int__", "__float__", "__index__"}
# The size of what these give depends on the values, so Python has to wait for them.
COUNTS = {"nonzero", "masked_select", "unique", "bincount", "repeat_interleave"}
PRODUCTS = {"matmul", "__matmul__", "mm", "bmm", "addmm", "baddbmm", "dot", "linear"}
MAY_MIX = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}


def place(tensor):
    with torch._C.DisableTorchFunction():
        return getattr(tensor.untyped_storage(), "pretends", CPU)


def put(tensor, device):
    with torch._C.DisableTorchFunction():
        tensor.untyped_storage().pretends = device
    return tensor


class PretendGpus(TorchFunctionMode):
    def __init__(self, count, memory):
        super().__init__()
        self.count, self.memory, self.current = count, memory, 0
        self.used = set()
        self.waits = []
        """For each time that Python waited, how many numbers crossed between host and GPU."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), getattr(function, "__name__", "")
        leaves = tree_leaves((args, kwargs))
        tensors = [each for each in leaves if isinstance(each, Tensor)]
        gpus = {place(each) for each in tensors} - {CPU}
        if name in ("to", "cpu"):
            return self._moved(args[0], *(args[1:] or [CPU] * (name == "cpu")), **kwargs)
        if kwargs.get("device") is not None:
            return self._made(function, name, args, kwargs)
        if not gpus:
            return function(*args, **kwargs)
        (gpu,) = gpus
        if name == "__get__" and function.__self__.__name__ in ("device", "is_cuda"):
            return gpu if function.__self__.__name__ == "device" else True

        assert not any(isinstance(each, np.ndarray) for each in leaves), f"numpy's array in {name}"
        assert name not in ("__array__", "numpy") or kwargs.get("force"), "not on the host"
        assert name not in PRODUCTS or args[0].is_floating_point(), "CUDA has no integer product"
        on_host = [each for each in tensors if place(each) == CPU and each.ndim]
        assert not on_host or name in MAY_MIX, f"{name} mixes devices"
        indices = tree_leaves(args[1]) if name in ("__getitem__", "__setitem__") else []
        by_mask = any(getattr(each, "dtype", None) == torch.bool for each in indices)
        if name in (*READS, "numpy") or (on_host and name == "copy_"):
            self.waits.append(args[0].numel())
        elif name in COUNTS or by_mask or (name == "where" and len(args) == 1):
            self.waits.append(1)

        result = function(*args, **kwargs)
        for each in [] if name == "copy_" else tree_leaves(result):
            if isinstance(each, Tensor):
                put(each, gpu)
        return result

    def _chosen(self, device):
        device = torch.device(device)
        if device.type == "cuda":
            device = torch.device("cuda", self.current if device.index is None else device.index)
            assert device.index < self.count, "invalid device ordinal"
            self.used.add(device.index)
        return device

    def _made(self, function, name, args, kwargs):
        device = self._chosen(kwargs.pop("device"))
        if name == "as_tensor":
            return self._moved(function(*args, **kwargs), device)
        if device.type != "cuda":
            return function(*args, **kwargs, device=device)
        if generator := kwargs.get("generator"):
            assert generator.pretends == device, "the generator is on another device"
        tensor = put(function(*args, **kwargs, device=CPU), device)
        if name == "tensor":
            self.waits.append(tensor.numel())
        return tensor

    def _moved(self, tensor, *args, **kwargs):
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        device = place(tensor) if device is None else self._chosen(device)
        moves = device != place(tensor)
        if moves and not torch.nn.parameter.is_lazy(tensor):
            self.waits.append(tensor.numel())
        with torch._C.DisableTorchFunction():
            return put(tensor.to(CPU, dtype, copy=moves), device)

    @contextlib.contextmanager
    def choosing(self, device):
        before, self.current = self.current, device.index
        try:
            yield
        finally:
            self.current = before


class PretendBackend(TensorBackend):
    def run(self, function, *arguments, out=(), games=None):
        for each in (*arguments, *out, games):
            assert not isinstance(each, np.ndarray), f"numpy's array in {function.__name__}"
            if isinstance(each, Tensor):
                assert place(each) == self.device, function.__name__
                assert each.is_contiguous(), function.__name__
        with torch._C.DisableTorchFunction():
            super().run(function, *arguments, out=out, games=games)


class Generator(torch.Generator):
    def __new__(cls, device=CPU):
        generator = super().__new__(cls)
        generator.pretends = device
        return generator


def grouped(lists, with_indices, group=torch._C._group_tensors_by_device_and_dtype):
    """The optimisers ask this of torch's C++, which would see through the pretence."""
    groups = group(lists, with_indices).items()
    return {(place(each[0][0][0]), dtype): each for (_, dtype), each in groups}


@contextlib.contextmanager
def pretend_gpus(monkeypatch, count=1, memory=80e9, extra=True):
    gpus, stream = PretendGpus(count, memory), torch.default_generator
    cuda = {
        "is_available": lambda: count > 0,
        "device_count": lambda: count,
        "current_device": lambda: gpus.current,
        "device": gpus.choosing,
        "get_device_properties": lambda device: types.SimpleNamespace(total_memory=gpus.memory),
        "get_rng_state": lambda device: stream.get_state(),
        "set_rng_state": lambda state, device: stream.set_state(state),
        "manual_seed": stream.manual_seed,
    }
    with monkeypatch.context() as patch:
        for name, function in cuda.items():
            patch.setattr(torch.cuda, name, function)
        patch.setattr(torch._C, "_group_tensors_by_device_and_dtype", grouped)
        # Or a torch that was built for CUDA would look for the driver.
        patch.setattr(torch.accelerator, "current_accelerator", lambda check_available=False: None)
        patch.setattr(torch, "Generator", Generator)
        if extra:
            patch.setattr(backends, "_on_gpu", PretendBackend)
        else:
            patch.setattr(backends, "has_cuda_extra", lambda: False)
        patch.setattr(backends, "_shared_on", functools.cache(backends.backend_on))
        with gpus:
            yield gpus
