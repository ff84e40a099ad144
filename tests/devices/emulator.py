"""A stand-in for NVIDIA's driver, which runs each kernel's PTX on the processor, thread by thread.

Tensors only pretend to be on a GPU. The compiler, NVIDIA's bindings and the CUDA back end are
real. It cannot show what the last stage of compiling or a real chip would do.
"""
# ruff: noqa: N802 - the driver's own names

import contextlib
import ctypes
import subprocess
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_uint, c_uint64, c_void_p
from types import SimpleNamespace

import pytest
import torch

from rummy_env.engine.backends import devices
from tests.devices.ptx_to_c import translate
from tests.training.pretend_gpu import pretend_gpus

SUCCESS, INVALID_VALUE, INVALID_CONTEXT, MISALIGNED_ADDRESS = 0, 1, 201, 716
CONTEXT, STREAM = 0xC0, 0x57
# The bindings ask the library for each of its functions by name.
LIBRARY = """
void *(*find)(const char *);
int cuGetProcAddress_v2(const char *name, void **function) { *function = find(name); return 0; }
"""
GRID = """
int run_all(void **parameters, u32 blocks, u32 threads) {
    for (u32 block = blocks; block--;)  // backwards, since a GPU promises no order
        for (u32 thread = threads; thread--;)
            if (run(parameters, block, threads, thread)) return 1;
    return 0;
}
"""


def takes(*types):
    def mark(method):
        method.prototype = CFUNCTYPE(c_int, *types)
        return method

    return mark


class Driver:
    def __init__(self, folder):
        self._folder, self._contexts, self._kernels, self.ptx = folder, [], [], {}
        self._functions = {
            name.encode(): method.prototype(getattr(self, name))
            for name, method in vars(Driver).items()
            if hasattr(method, "prototype")
        }
        self._find = CFUNCTYPE(c_void_p, c_char_p)(
            lambda name: ctypes.cast(self._functions.get(name), c_void_p).value
        )
        library = self._built("libcuda.so.1", LIBRARY)
        c_void_p.in_dll(library, "find").value = ctypes.cast(self._find, c_void_p).value

    def _built(self, name, source):
        flags = "-shared", "-fPIC", "-w", "-fwrapv", "-ffp-contract=off", f"-Wl,-soname,{name}"
        command = ["cc", *flags, "-o", self._folder / name, "-x", "c", "-", "-lm"]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(self._folder / name)

    @takes(c_uint)
    def cuInit(self, flags):
        return SUCCESS

    @takes(POINTER(c_int))
    def cuDriverGetVersion(self, version):
        version[0] = 13_000
        return SUCCESS

    @takes(POINTER(c_int), c_int)
    def cuDeviceGet(self, device, index):
        device[0] = index
        return SUCCESS

    @takes(POINTER(c_void_p), c_int)
    def cuDevicePrimaryCtxRetain(self, context, device):
        context[0] = CONTEXT
        return SUCCESS

    @takes(c_void_p)
    def cuCtxPushCurrent(self, context):
        self._contexts.append(context)
        return SUCCESS

    @takes(POINTER(c_void_p))
    def cuCtxPopCurrent(self, context):
        context[0] = self._contexts.pop()
        return SUCCESS

    @takes(POINTER(c_void_p), c_void_p)
    def cuModuleLoadData(self, module, image):
        module[0] = 1
        if self._contexts != [CONTEXT]:
            return INVALID_CONTEXT
        return SUCCESS if ctypes.string_at(image, 4) == b"\x7fELF" else INVALID_VALUE

    @takes(POINTER(c_uint64), c_void_p, c_char_p)
    def cuModuleGetFunction(self, kernel, module, name):
        source = translate(self.ptx[name.decode()]) + GRID
        self._kernels.append(self._built(f"kernel{len(self._kernels)}.so", source).run_all)
        kernel[0] = len(self._kernels)
        return SUCCESS

    @takes(c_uint64, *[c_uint] * 7, c_uint64, c_void_p, c_void_p)
    def cuLaunchKernel(self, kernel, blocks, y, z, threads, ty, tz, shared, stream, values, extra):
        if self._contexts != [CONTEXT]:
            return INVALID_CONTEXT
        if not blocks or (y, z, ty, tz, shared, stream, extra) != (1, 1, 1, 1, 0, STREAM, None):
            return INVALID_VALUE
        faulted = self._kernels[kernel - 1](c_void_p(values), blocks, threads)
        return MISALIGNED_ADDRESS if faulted else SUCCESS


@contextlib.contextmanager
def emulated_h100(folder):
    """Each function's PTX is left in the folder."""
    driver = Driver(folder)
    from rummy_env.engine.backends.cuda import backend

    def binary_of(function, *arguments, real=backend.binary_of):
        binary = real(function, *arguments)
        assert binary.entry.encode() + b"\0" in binary.cubin
        (folder / f"{function.__module__}.{function.__name__}.ptx").write_text(binary.ptx)
        driver.ptx[binary.entry] = binary.ptx
        return binary

    def set_sync_debug_mode(mode):
        assert mode == "error" or not gpus.waits, "Python waited for the GPU"
        gpus.waits.clear()

    real_backend, stream = devices._on_gpu, SimpleNamespace(cuda_stream=STREAM)
    with pretend_gpus(pytest.MonkeyPatch) as gpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr(devices, "_on_gpu", real_backend)
        patch.setattr(backend, "binary_of", binary_of)
        patch.setattr(torch.cuda, "get_device_capability", lambda device: (9, 0))
        patch.setattr(torch.cuda, "current_stream", lambda device: stream)
        patch.setattr(torch.cuda, "set_sync_debug_mode", set_sync_debug_mode)
        yield
